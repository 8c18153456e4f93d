#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    long twin = atol(words[count - 1]) % 1000;
    printf("%ld %ld\n", twin, twin);
}
