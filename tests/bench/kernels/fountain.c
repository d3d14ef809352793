#include <math.h>
#include <stdio.h>
enum { N = 5000 };
static struct drop { int x, y; double across, up, drift, climb; } drops[N];

int main(void) {
    for (int i = 0; i < N; i++) drops[i] = (struct drop){.drift = (i % 41 - 20) * 0.13, .climb = 4 + i % 97 * 0.07};
    for (int tick = 0; tick < 8000; tick++)
        for (int i = 0; i < N; i++) {
            struct drop *drop = &drops[i];
            drop->climb -= 0.1;
            drop->across += drop->drift;
            drop->up += drop->climb;
            if (drop->up < 0) {
                drop->up = 0;
                drop->climb = 1 - 0.8 * drop->climb;
            }
            if (fabs(drop->across) > 300) drop->drift = -drop->drift;
            drop->x = 320 + (int)floor(drop->across);
            drop->y = (int)floor(drop->up);
        }
    int sum = 0;
    for (int i = 0; i < N; i++) sum += drops[i].x + drops[i].y;
    printf("result %d\n", sum);
}
