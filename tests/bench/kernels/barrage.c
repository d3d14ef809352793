#include <stdio.h>
enum { SHOTS = 200, TARGETS = 120, MARGIN = 8 };
static struct box { int x, y, w, h, visible; } shots[SHOTS], targets[TARGETS];

static int near(const struct box *a, const struct box *b) {
    return a->x + a->w + MARGIN >= b->x && a->x <= b->x + b->w + MARGIN
        && a->y + a->h + MARGIN >= b->y && a->y <= b->y + b->h + MARGIN;
}

int main(void) {
    int hits = 0;
    for (int i = 0; i < SHOTS; i++) shots[i] = (struct box){i * 53 % 2000, i * 29 % 1500, 20, 20, 1};
    for (int i = 0; i < TARGETS; i++) targets[i] = (struct box){i * 331 % 2000, i * 173 % 1500, 10, 10, 1};
    for (int tick = 1; tick <= 6000; tick++) {
        for (int s = SHOTS - 1; s >= 0; s--) {
            shots[s].y = (shots[s].y + 7) % 1500;
            for (int i = TARGETS - 1; i >= 0; i--)
                if (targets[i].visible && near(&targets[i], &shots[s])) {
                    targets[i].visible = 0;
                    hits += i;
                }
        }
        targets[tick % TARGETS].visible = 1;
    }
    printf("result %d\n", hits);
}
