#include <stdio.h>

enum { SIDE = 120 };
typedef struct { int x, y; } Cell;
static int rock[SIDE][SIDE], seed = 5;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }
static int is_open(int x, int y) { return x >= 0 && y >= 0 && x < SIDE && y < SIDE && !rock[y][x]; }

static int around(Cell cell, Cell *found) {
    int count = 0;
    if (is_open(cell.x - 1, cell.y)) found[count++] = (Cell){cell.x - 1, cell.y};
    if (is_open(cell.x + 1, cell.y)) found[count++] = (Cell){cell.x + 1, cell.y};
    if (is_open(cell.x, cell.y - 1)) found[count++] = (Cell){cell.x, cell.y - 1};
    if (is_open(cell.x, cell.y + 1)) found[count++] = (Cell){cell.x, cell.y + 1};
    return count;
}

static int farthest(Cell home) {
    int steps[SIDE][SIDE] = {0}, first = 0, end = 0, most = 0;
    Cell queue[SIDE * SIDE], next[4];
    queue[end++] = home;
    steps[home.y][home.x] = 1;
    while (first < end) {
        Cell here = queue[first++];
        most = steps[here.y][here.x];
        for (int i = 0, count = around(here, next); i < count; i++) {
            if (steps[next[i].y][next[i].x] > 0) continue;
            steps[next[i].y][next[i].x] = most + 1;
            queue[end++] = next[i];
        }
    }
    return most;
}

int main(void) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) rock[y][x] = roll(4) == 0;
    int total = 0;
    for (int i = 0; i < 200; i++) total += farthest((Cell){i % SIDE, roll(SIDE)});
    printf("result %d\n", total);
}
