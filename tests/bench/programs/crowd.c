#include <math.h>
#include <stdio.h>

typedef struct { double px, py, vx, vy; int x, y, w, h; } Walker;
static Walker walkers[500];
static int walker_count, seed = 5, bumps;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static int touches(Walker *a, Walker *b) {
    return a->x <= b->x + b->w && b->x <= a->x + a->w && a->y <= b->y + b->h && b->y <= a->y + a->h;
}

static void steer(Walker *self) {
    double push_x = 0, push_y = 0;
    int count = 0;
    for (Walker *other = walkers; other < walkers + walker_count; other++) {
        if (other == self) continue;
        double dx = self->px - other->px, dy = self->py - other->py;
        if (dx * dx + dy * dy < 900) { push_x += dx; push_y += dy; count++; }
    }
    if (count > 0) {
        self->vx = self->vx * 0.9 + push_x / count * 0.02;
        self->vy = self->vy * 0.9 + push_y / count * 0.02;
    }
    self->px += self->vx;
    self->py += self->vy;
    if (self->px < 0 || self->px > 800) self->vx = -self->vx;
    if (self->py < 0 || self->py > 600) self->vy = -self->vy;
    self->x = (int)floor(self->px);
    self->y = (int)floor(self->py);
    for (Walker *other = walkers; other < walkers + walker_count; other++)
        if (other != self && touches(self, other)) bumps++;
}

int main(void) {
    while (walker_count < 500) {
        int x = roll(800), y = roll(600);
        walkers[walker_count++] = (Walker){.px = x, .py = y, .vx = roll(5) - 2, .w = 10, .h = 10};
    }
    for (int frame = 0; frame < 200; frame++)
        for (int i = 0; i < walker_count; i++) steer(&walkers[i]);
    printf("result %d\n", bumps);
}
