#include <stdio.h>
#include <string.h>

static char words[1200][8];
static int seed = 17;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static void marks(const char *guess, const char *answer, char *result) {
    int unmatched[26] = {0};
    for (int i = 0; answer[i]; i++)
        if (guess[i] != answer[i]) unmatched[answer[i] - 97]++;
    for (int i = 0; guess[i]; i++) {
        int letter = guess[i] - 97;
        if (guess[i] == answer[i]) *result++ = 'G';
        else if (unmatched[letter] > 0) { unmatched[letter]--; *result++ = 'y'; }
        else *result++ = '.';
    }
    *result = 0;
}

int main(void) {
    for (int i = 0; i < 1200; i++)
        for (int j = 0; j < 5; j++) words[i][j] = "eeaarriotnslcudpmhgb"[roll(20)];
    int total = 0;
    for (int i = 0; i < 1200; i++) {
        for (int j = 0; j < 1200; j++) {
            char result[8];
            marks(words[i], words[j], result);
            if (!strcmp(result, ".....")) total++;
            else if (!strncmp(result, "Gy", 2)) total += 5;
            else if (strstr(result, "GG")) total += 3;
        }
    }
    printf("result %d\n", total);
}
