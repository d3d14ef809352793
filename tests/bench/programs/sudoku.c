#include <stdio.h>

static int board[9][9], solutions;

static int fits(int row, int column, int digit) {
    for (int i = 0; i < 9; i++)
        if (board[row][i] == digit || board[i][column] == digit) return 0;
    for (int y = row / 3 * 3; y < row / 3 * 3 + 3; y++)
        for (int x = column / 3 * 3; x < column / 3 * 3 + 3; x++)
            if (board[y][x] == digit) return 0;
    return 1;
}

static void solve(int cell) {
    if (cell == 81) solutions++;
    else if (board[cell / 9][cell % 9] != 0) solve(cell + 1);
    else
        for (int digit = 1; digit <= 9 && solutions < 30000; digit++) {
            if (!fits(cell / 9, cell % 9, digit)) continue;
            board[cell / 9][cell % 9] = digit;
            solve(cell + 1);
            board[cell / 9][cell % 9] = 0;
        }
}

int main(void) {
    for (int i = 0; i < 9; i++) board[i][i * 4 % 9] = i + 1;
    solve(0);
    printf("result %d\n", solutions);
}
