#include <stdio.h>
#include <stdlib.h>
static struct list { int *items; size_t length, capacity; } waiting, chosen;

static inline void push(struct list *list, int item) {
    if (list->length == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        list->items = realloc(list->items, list->capacity * sizeof item);
    }
    list->items[list->length++] = item;
}

int main(void) {
    int total = 0;
    for (int round = 0; round < 3000; round++) {
        for (int i = 0; i < 5000; i++) push(&waiting, i * round);
        chosen.length = 0;
        while (waiting.length > 0) {
            int item = waiting.items[--waiting.length];
            if (item % 3 != 1) push(&chosen, item % 1000);
        }
        for (size_t i = 0; i < chosen.length; i++) total += chosen.items[i];
        total %= 1000003;
    }
    printf("result %d\n", total);
}
