#include <stdio.h>

typedef enum { AIR, SAND, WATER, ROCK } Cell;
enum { SIDE = 160 };
static Cell cells[SIDE][SIDE];
static int seed = 8, moves;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static int try_move(int x, int y, int to_x, int to_y) {
    if (to_x < 0 || to_x >= SIDE || to_y >= SIDE) return 0;
    Cell other = cells[to_y][to_x];
    if (other != AIR && !(other == WATER && cells[y][x] == SAND)) return 0;
    cells[to_y][to_x] = cells[y][x];
    cells[y][x] = other;
    moves++;
    return 1;
}

int main(void) {
    for (int i = 0; i < 900; i++) { int y = 20 + roll(130); cells[y][roll(SIDE)] = ROCK; }
    for (int frame = 0; frame < 1500; frame++) {
        for (int i = 0; i < 8; i++) cells[0][roll(SIDE)] = i % 2 == 0 ? SAND : WATER;
        int side = frame % 2 * 2 - 1;
        for (int y = SIDE - 1; y >= 0; y--)
            for (int x = 0; x < SIDE; x++) {
                if (cells[y][x] == AIR || cells[y][x] == ROCK) continue;
                if (try_move(x, y, x, y + 1) || try_move(x, y, x + side, y + 1)) continue;
                if (cells[y][x] == WATER) try_move(x, y, x - side, y);
            }
    }
    printf("result %d\n", moves);
}
