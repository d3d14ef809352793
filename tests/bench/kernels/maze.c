#include <stdio.h>
enum { SIDE = 200, CELLS = SIDE * SIDE };
static int is_wall[CELLS], distance[CELLS], queue[CELLS];
static const int steps[4] = {1, -1, SIDE, -SIDE};

int main(void) {
    int seed = 7, total = 0;
    for (int i = 0; i < CELLS; i++) {
        seed = seed * 1103 % 1000003;
        is_wall[i] = seed % 4 == 0 || i < SIDE || i >= CELLS - SIDE || i % SIDE == 0;
    }
    for (int round = 0; round < 300; round++) {
        for (int i = 0; i < CELLS; i++) distance[i] = -1;
        int cell = queue[0] = SIDE * 20 + 97 * round;
        distance[cell] = 0;
        for (int head = 0, tail = 1; head < tail; head++) {
            cell = queue[head];
            for (int i = 0; i < 4; i++) {
                int next = cell + steps[i];
                if (!is_wall[next] && distance[next] < 0) {
                    distance[next] = distance[cell] + 1;
                    queue[tail++] = next;
                }
            }
        }
        total += distance[cell];
    }
    printf("result %d\n", total);
}
