#include <stdio.h>

typedef struct { int x, y, w, h, dx, dy, life; } Body;
static Body rocks[400], bullets[1000];
static int count, seed = 12, hits;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static int touches(const Body *a, const Body *b) {
    return a->x + a->w >= b->x && a->x <= b->x + b->w && a->y + a->h >= b->y && a->y <= b->y + b->h;
}

int main(void) {
    for (int i = 0; i < 400; i++) {
        int x = roll(4000), y = roll(4000), dx = roll(5);
        rocks[i] = (Body){x, y, 20, 20, dx, roll(5), 0};
    }
    for (int frame = 0; frame < 1200; frame++) {
        for (int i = 0; i < 4; i++) {
            int x = roll(4000), y = roll(4000);
            bullets[count++] = (Body){x, y, 2, 2, roll(17) - 8, 0, 60};
        }
        for (Body *rock = rocks; rock < rocks + 400; rock++) {
            rock->x = (rock->x + rock->dx) % 4000;
            rock->y = (rock->y + rock->dy) % 4000;
        }
        for (int i = count - 1; i >= 0; i--) {
            Body *bullet = &bullets[i];
            bullet->x += bullet->dx;
            bullet->life--;
            for (Body *rock = rocks; rock < rocks + 400; rock++)
                if (touches(bullet, rock)) { hits++; bullet->life = 0; break; }
            if (bullet->life == 0) *bullet = bullets[--count];
        }
    }
    printf("result %d\n", hits);
}
