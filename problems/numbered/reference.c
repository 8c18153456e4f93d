#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: numbered FILE COPY\n", stderr);
        return 1;
    }
    FILE *in = fopen(argv[1], "r");
    if (!in) {
        perror(argv[1]);
        return 2;
    }
    FILE *out = fopen(argv[2], "w");
    int count = 0;
    for (int letter, last = '\n'; (letter = getc(in)) != EOF; last = letter) {
        if (last == '\n' && letter != '\n') fprintf(out, "%d: ", ++count);
        putc(letter, out);
    }
    fclose(out);
    printf("%d\n", count);
}
