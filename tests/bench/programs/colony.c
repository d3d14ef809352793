#include <stdio.h>

enum { WIDE = 160, HIGH = 120 };
static int cells[HIGH][WIDE], next[HIGH][WIDE];

static int neighbours(int x, int y) {
    int count = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0) count += cells[(y + dy + HIGH) % HIGH][(x + dx + WIDE) % WIDE];
    return count;
}

int main(void) {
    for (int i = 0; i < WIDE * HIGH; i++) cells[i / WIDE][i % WIDE] = i * i % 1013 % 3 == 0;
    int total = 0;
    for (int turn = 0; turn < 400; turn++) {
        for (int y = 0; y < HIGH; y++)
            for (int x = 0; x < WIDE; x++) {
                int count = neighbours(x, y);
                next[y][x] = count == 3 || (count == 2 && cells[y][x]);
            }
        for (int y = 0; y < HIGH; y++)
            for (int x = 0; x < WIDE; x++) total += cells[y][x] = next[y][x];
    }
    printf("result %d\n", total);
}
