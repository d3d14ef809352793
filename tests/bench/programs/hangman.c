#include <stdio.h>
#include <string.h>

static const char *ALPHABET = "etaoinshrdlucmfwypvbgkqjxz";
static char words[1000][16];
static int seed = 11;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static char *masked(const char *word, const char *tried, char *shown) {
    int i = 0;
    for (; word[i]; i++) shown[i] = strchr(tried, word[i]) ? word[i] : '_';
    shown[i] = 0;
    return shown;
}

static char *shifted(const char *word, int by, char *out) {
    int i = 0;
    for (; word[i]; i++) out[i] = 97 + (word[i] - 97 + by) % 26;
    out[i] = 0;
    return out;
}

static int misses(const char *word) {
    char tried[32] = "", shown[16];
    int count = 0;
    for (int length = 0; strcmp(masked(word, tried, shown), word); length++) {
        tried[length] = ALPHABET[length];
        if (!strchr(word, tried[length])) count++;
    }
    return count;
}

int main(void) {
    for (int i = 0; i < 1000; i++)
        for (int at = 0, length = 4 + roll(9); at < length; at++) words[i][at] = ALPHABET[roll(26)];
    int total = 0;
    char out[16];
    for (int by = 0; by < 26; by++)
        for (int i = 0; i < 1000; i++) total += misses(shifted(words[i], by, out));
    printf("result %d\n", total);
}
