#include <stdio.h>
#include <stdlib.h>

typedef struct { int x, y; } Place;
typedef struct { Place place; int price, number; } Trade;
typedef struct { Place key; int value, is_used; } Entry;
static Trade trades[5000];
static Entry *entries;
static unsigned size, count;
static int seed = 21;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static Entry *slot(Place key) {
    unsigned hash = (key.x * 31u * 2654435761u + key.y) * 2654435761u;
    for (unsigned i = hash >> 12;; i++) {
        Entry *entry = &entries[i & (size - 1)];
        if (!entry->is_used || (entry->key.x == key.x && entry->key.y == key.y)) return entry;
    }
}

static int *value_for(Place key) {
    if (2 * count >= size) {
        Entry *old = entries;
        entries = calloc(size *= 2, sizeof *entries);
        for (unsigned i = 0; i < size / 2; i++)
            if (old[i].is_used) *slot(old[i].key) = old[i];
        free(old);
    }
    Entry *entry = slot(key);
    if (!entry->is_used) { *entry = (Entry){key, 0, 1}; count++; }
    return &entry->value;
}

static int by_price(const void *one, const void *other) {
    const Trade *a = one, *b = other;
    return a->price != b->price ? a->price - b->price : a->number - b->number;
}

int main(void) {
    int total = 0;
    for (int day = 0; day < 100; day++) {
        entries = calloc(size = 8, sizeof *entries);
        count = 0;
        for (int i = 0; i < 5000; i++) {
            int x = roll(50), y = roll(50);
            trades[i] = (Trade){{x, y}, roll(1000), i};
        }
        for (int pass = 0; pass < 8; pass++)
            for (int i = 0; i < 5000; i++) *value_for(trades[i].place) += trades[i].price;
        qsort(trades, 5000, sizeof *trades, by_price);
        total += count + *value_for(trades[100].place) + trades[2500].number;
        free(entries);
    }
    printf("result %d\n", total);
}
