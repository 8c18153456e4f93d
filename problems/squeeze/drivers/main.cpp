// Calls the student's function on each word, and prints the results.
#include <iostream>
#include <string>

std::string squeeze(const std::string &word);

int main() {
    int calls;
    std::cin >> calls;
    while (calls--) {
        std::string word;
        std::cin >> word;
        std::cout << squeeze(word) << '\n';
    }
}
