#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 120 };
static const int DX[] = {1, 0, -1, 0}, DY[] = {0, 1, 0, -1};
static int walls[SIDE][SIDE], heap_cells[4 * SIDE * SIDE], heap_costs[4 * SIDE * SIDE], count, seed = 3;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static void add(int cell, int cost) {
    int i = count++;
    for (; i > 0 && heap_costs[(i - 1) / 2] > cost; i = (i - 1) / 2) {
        heap_cells[i] = heap_cells[(i - 1) / 2];
        heap_costs[i] = heap_costs[(i - 1) / 2];
    }
    heap_cells[i] = cell;
    heap_costs[i] = cost;
}

static int take(void) {
    int first = heap_cells[0], cell = heap_cells[--count], cost = heap_costs[count], i = 0;
    while (2 * i + 1 < count) {
        int child = 2 * i + 1;
        if (child + 1 < count && heap_costs[child + 1] < heap_costs[child]) child++;
        if (heap_costs[child] >= cost) break;
        heap_cells[i] = heap_cells[child];
        heap_costs[i] = heap_costs[child];
        i = child;
    }
    heap_cells[i] = cell;
    heap_costs[i] = cost;
    return first;
}

static int search(int from_x, int from_y, int to_x, int to_y) {
    int steps[SIDE][SIDE] = {0};
    count = 0;
    steps[from_y][from_x] = 1;
    add(from_y * SIDE + from_x, 0);
    while (count > 0) {
        int cell = take(), x = cell % SIDE, y = cell / SIDE;
        if (x == to_x && y == to_y) return steps[y][x];
        for (int d = 0; d < 4; d++) {
            int nx = x + DX[d], ny = y + DY[d];
            if (nx < 0 || ny < 0 || nx >= SIDE || ny >= SIDE || walls[ny][nx]) continue;
            if (steps[ny][nx] != 0 && steps[ny][nx] <= steps[y][x] + 1) continue;
            steps[ny][nx] = steps[y][x] + 1;
            add(ny * SIDE + nx, steps[ny][nx] + abs(nx - to_x) + abs(ny - to_y));
        }
    }
    return 0;
}

int main(void) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) walls[y][x] = roll(100) < 25;
    int total = 0;
    for (int i = 0; i < 400; i++) {
        int a = roll(SIDE), b = roll(SIDE), c = roll(SIDE), d = roll(SIDE);
        total += search(a, b, c, d);
    }
    printf("result %d\n", total);
}
