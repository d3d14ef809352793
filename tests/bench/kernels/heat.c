#include <stdio.h>
enum { SIDE = 160, CELLS = SIDE * SIDE };
static double heat[CELLS], next[CELLS];

int main(void) {
    for (int step = 0; step < 4000; step++) {
        heat[SIDE * 80 + 30 + step % 100] = 1000;
        for (int y = 1; y < SIDE - 1; y++)
            for (int x = 1; x < SIDE - 1; x++) {
                int i = y * SIDE + x;
                next[i] = 0.2 * (heat[i] + heat[i - 1] + heat[i + 1] + heat[i - SIDE] + heat[i + SIDE]) + 0.001;
            }
        for (int i = 0; i < CELLS; i++) heat[i] = next[i];
    }
    double sum = 0;
    for (int i = 0; i < CELLS; i++) sum += heat[i];
    printf("result %d\n", (int)sum);
}
