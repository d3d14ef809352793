#include <stdio.h>

typedef struct { double x, y, speed_x, speed_y, heat; } Ember;
static Ember embers[20000];
static int count, seed = 6, bounces;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

int main(void) {
    for (int frame = 0; frame < 4000; frame++) {
        for (int i = 0; i < 60; i++) {
            double across = roll(64) / 16.0 - 2, up = roll(64) / 16.0;
            embers[count++] = (Ember){0, 50, across, up, 1 + roll(200)};
        }
        for (Ember *ember = embers; ember < embers + count; ember++) {
            ember->speed_x *= 0.99;
            ember->speed_y = ember->speed_y * 0.99 - 0.1;
            ember->x += ember->speed_x;
            ember->y += ember->speed_y;
            ember->heat -= 1;
            if (ember->y < 0) { ember->y = 0; ember->speed_y *= -0.8; bounces++; }
        }
        int kept = 0;
        for (int i = 0; i < count; i++)
            if (embers[i].heat > 0) embers[kept++] = embers[i];
        count = kept;
    }
    printf("result %d\n", bounces);
}
