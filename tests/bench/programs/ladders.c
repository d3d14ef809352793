#include <stdio.h>
#include <string.h>

typedef struct { char key[16]; int value; } Entry;
enum { SIZE = 8192 };
static Entry known[SIZE], steps[SIZE];
static char words[3000][16], queue[3000][16];
static int seed = 2;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static Entry *slot(Entry *table, const char *key) {
    unsigned hash = 2166136261u;
    for (const char *c = key; *c; c++) hash = (hash ^ *c) * 16777619u;
    while (table[hash % SIZE].key[0] && strcmp(table[hash % SIZE].key, key)) hash++;
    return &table[hash % SIZE];
}

static int reach(const char *first) {
    memset(steps, 0, sizeof steps);
    int count = 1, total = 0;
    strcpy(queue[0], first);
    strcpy(slot(steps, first)->key, first);
    for (int next = 0; next < count; next++) {
        const char *word = queue[next];
        total += slot(steps, word)->value;
        for (int i = 0; word[i]; i++)
            for (const char *letter = "abcdefghijkl"; *letter; letter++) {
                char other[16];
                strcpy(other, word);
                other[i] = *letter;
                if (!slot(known, other)->key[0]) continue;
                Entry *entry = slot(steps, other);
                if (entry->key[0]) continue;
                entry->value = slot(steps, word)->value + 1;
                strcpy(entry->key, other);
                strcpy(queue[count++], other);
            }
    }
    return total;
}

int main(void) {
    for (int count = 0; count < 3000;) {
        char word[16] = "";
        for (int i = 0; i < 4; i++) word[i] = 97 + roll(12);
        if (!slot(known, word)->key[0]) strcpy(words[count++], word);
        strcpy(slot(known, word)->key, word);
    }
    int total = 0;
    for (int i = 0; i < 30; i++) total += reach(words[i]);
    printf("result %d\n", total);
}
