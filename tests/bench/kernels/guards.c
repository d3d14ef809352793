#include <stdio.h>
#include <stdlib.h>
enum { N = 3000 };
static struct guard { enum { PATROL, CHASE, REST } state; int x, pace, left; } guards[N];

int main(void) {
    int alarms = 0, thief = 0;
    for (int i = 0; i < N; i++) guards[i] = (struct guard){PATROL, i * 37 % 1000, 1 + i % 3, 0};
    for (int tick = 1; tick <= 10000; tick++) {
        for (int i = 0; i < N; i++) {
            struct guard *guard = &guards[i];
            switch (guard->state) {
            case PATROL:
                guard->x = (guard->x + guard->pace) % 1000;
                if (abs(guard->x - thief) < 20) {
                    alarms++;
                    guard->left = 10 * guard->pace;
                    guard->state = CHASE;
                }
                break;
            case CHASE:
                if (guard->x < thief) guard->x += guard->pace;
                else if (guard->x > 3) guard->x -= guard->pace;
                if (--guard->left == 0) {
                    guard->left = 5 + guard->x % 40;
                    guard->state = REST;
                }
                break;
            case REST:
                if (--guard->left == 0) guard->state = PATROL;
            }
        }
        thief = tick * 7 % 1000;
    }
    printf("result %d\n", alarms);
}
