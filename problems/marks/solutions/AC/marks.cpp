#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>
using namespace std;
typedef vector<int> Marks;

template <class T> long countBelow(T limit, vector<T> marks) {
    return count_if(marks.begin(), marks.end(), [&](T mark) { return mark < limit; });
}

float mean(const int marks[], int n) {
    return accumulate(marks, marks + n, 0.0) / n;
}

void add_bonus(Marks &marks, int bonus) {
    for (int &mark : marks) mark = min(mark + bonus, 100);
}

int main() {
    cout << countBelow(50, Marks{49, 50}) << endl;
}
