#include <stdio.h>

static const int STEPS[] = {-11, -10, -9, -1, 1, 9, 10, 11};
static int visited;

static int play(int *board, int cell, int side) {
    int flipped = 0;
    for (int i = 0; i < 8; i++) {
        int step = STEPS[i], at = cell + step;
        while (board[at] == -side) at += step;
        if (board[at] != side) continue;
        for (at -= step; at != cell; at -= step) { board[at] = side; flipped++; }
    }
    if (flipped > 0) board[cell] = side;
    return flipped;
}

static int search(const int *board, int side, int depth) {
    visited++;
    int best = -1000, next[100];
    for (int i = 0; i < 100; i++) next[i] = board[i];
    for (int cell = 11; cell < 89; cell++) {
        if (board[cell] != 0) continue;
        int flipped = play(next, cell, side);
        if (flipped == 0) continue;
        int score = depth == 1 ? flipped : flipped - search(next, -side, depth - 1);
        if (score > best) best = score;
        for (int i = 0; i < 100; i++) next[i] = board[i];
    }
    return best == -1000 ? 0 : best;
}

int main(void) {
    int board[100];
    for (int i = 0; i < 100; i++) board[i] = i < 10 || i > 89 || i % 10 == 0 || i % 10 == 9 ? 2 : 0;
    board[44] = board[55] = 1;
    board[45] = board[54] = -1;
    int score = search(board, 1, 8);
    printf("result %d\n", visited + score);
}
