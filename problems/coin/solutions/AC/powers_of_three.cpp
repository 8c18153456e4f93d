// Puts 3^j coins on each pan when j more weighings will follow, or half the suspects if that is fewer.
#include <cstdio>

int main() {
    int first = 1, count, allowed, power = 1;
    if (std::scanf("%d %d", &count, &allowed) != 2) return 1;
    for (int i = 1; i < allowed; i++) power *= 3;
    for (; count > 1; power /= 3) {
        int pan = power < count / 2 ? power : count / 2;
        std::printf("? %d %d %d\n", first, first + pan, pan);
        std::fflush(stdout);
        char heavier[8];
        if (std::scanf("%7s", heavier) != 1) return 1;
        if (heavier[0] == 'r') first += pan;
        if (heavier[0] == 'e') first += 2 * pan;
        count = heavier[0] == 'e' ? count - 2 * pan : pan;
    }
    std::printf("! %d\n", first);
}
