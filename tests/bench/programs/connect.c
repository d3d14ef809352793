#include <stdio.h>

static const int ORDER[] = {3, 2, 4, 1, 5, 0, 6};
static int board[7][6], heights[7], visited;

static int run(int column, int row, int dx, int dy, int player) {
    int count = 0;
    for (int x = column + dx; x >= 0 && x < 7; x += dx) {
        row += dy;
        if (row < 0 || row >= 6 || board[x][row] != player) break;
        count++;
    }
    return count;
}

static int wins(int column, int player) {
    int row = heights[column], slopes[3] = {-1, 0, 1};
    for (int i = 0; i < 3; i++)
        if (run(column, row, 1, slopes[i], player) + run(column, row, -1, -slopes[i], player) >= 3) return 1;
    return row >= 3 && board[column][row - 1] == player && board[column][row - 2] == player
        && board[column][row - 3] == player;
}

static int search(int player, int depth, int alpha, int beta) {
    visited++;
    int moves[7], count = 0;
    for (int i = 0; i < 7; i++)
        if (heights[ORDER[i]] < 6) moves[count++] = ORDER[i];
    for (int i = 0; i < count; i++)
        if (wins(moves[i], player)) return 100 + depth;
    if (depth == 0) return board[3][2] * player + heights[2] - heights[5];
    for (int i = 0; i < count; i++) {
        int column = moves[i];
        board[column][heights[column]++] = player;
        int score = -search(-player, depth - 1, -beta, -alpha);
        board[column][--heights[column]] = 0;
        if (score > alpha) alpha = score;
        if (alpha >= beta) break;
    }
    return alpha;
}

int main(void) {
    int score = search(1, 11, -1000, 1000);
    printf("result %d %d\n", score, visited);
}
