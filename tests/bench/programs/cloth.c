#include <math.h>
#include <stdio.h>

typedef struct { double x, y, old_x, old_y; int is_pinned; } Knot;
typedef struct { Knot *one, *other; } Thread;
static Knot knots[1600];
static Thread threads[3200];
static int thread_count;

static void fall(Knot *knot) {
    if (knot->is_pinned) return;
    double dx = (knot->x - knot->old_x) * 0.99, dy = (knot->y - knot->old_y) * 0.99;
    knot->old_x = knot->x;
    knot->old_y = knot->y;
    knot->x += dx + 0.01;
    knot->y += dy + 0.1;
}

static void tighten(Knot *one, Knot *other) {
    double dx = other->x - one->x, dy = other->y - one->y;
    double span = sqrt(dx * dx + dy * dy), pull = (span - 10) / span / 2;
    if (!one->is_pinned) { one->x += dx * pull; one->y += dy * pull; }
    if (!other->is_pinned) { other->x -= dx * pull; other->y -= dy * pull; }
}

int main(void) {
    for (int i = 0; i < 1600; i++) {
        knots[i] = (Knot){i % 40 * 10, i / 40 * 10, i % 40 * 10, i / 40 * 10, i < 40 && i % 3 == 0};
        if (i % 40 > 0) threads[thread_count++] = (Thread){&knots[i - 1], &knots[i]};
        if (i >= 40) threads[thread_count++] = (Thread){&knots[i - 40], &knots[i]};
    }
    for (int frame = 0; frame < 500; frame++) {
        for (int i = 0; i < 1600; i++) fall(&knots[i]);
        for (int pass = 0; pass < 4; pass++)
            for (int i = 0; i < thread_count; i++) tighten(threads[i].one, threads[i].other);
    }
    double total = 0;
    for (int i = 0; i < 1600; i++) total += knots[i].x + knots[i].y;
    printf("result %d\n", (int)floor(total));
}
