#include <stdio.h>
enum { SIDE = 11 };
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int queens(int row, int columns, int rising, int falling) {
    if (row == SIDE) return 1;
    int ways = 0;
    for (int bit = 1; bit < 1 << SIDE; bit <<= 1)
        if (((columns | rising | falling) & bit) == 0)
            ways += queens(row + 1, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
    return ways;
}

int main(void) {
    int total = fibonacci(36);
    for (int blocked = 0; blocked < 8; blocked++) total += queens(0, 0, blocked, 0);
    printf("result %d\n", total);
}
