#include <stdio.h>

static const int LINES[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
static char board[9];
static int games;

static int has_won(char mark) {
    for (int i = 0; i < 8; i++)
        if (board[LINES[i][0]] == mark && board[LINES[i][1]] == mark && board[LINES[i][2]] == mark) return 1;
    return 0;
}

static int best(char own, char other) {
    int moves[9], count = 0, most = -2;
    for (int i = 0; i < 9; i++)
        if (!board[i]) moves[count++] = i;
    if (has_won(other) || count == 0) { games++; return has_won(other) ? -1 : 0; }
    for (int i = 0; i < count; i++) {
        board[moves[i]] = own;
        int score = -best(other, own);
        if (score > most) most = score;
        board[moves[i]] = 0;
    }
    return most;
}

int main(void) {
    int total = 0;
    for (int i = 0; i < 5; i++) total += best('X', 'O');
    printf("result %d\n", games + total);
}
