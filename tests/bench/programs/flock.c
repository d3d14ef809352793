#include <stdio.h>
#include <stdlib.h>

typedef struct { double px, py, vx, vy; } Bird;
static Bird *birds[500];
static int count, seed = 9, meetings;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static void steer(Bird *self) {
    double sum_x = 0, sum_y = 0;
    int seen = 0;
    for (int i = 0; i < count; i++) {
        Bird *other = birds[i];
        if (other == self) continue;
        double dx = other->px - self->px, dy = other->py - self->py;
        if (dx * dx + dy * dy > 2500) continue;
        sum_x += other->vx + dx / 64;
        sum_y += other->vy + dy / 64;
        seen++;
    }
    if (seen == 0) return;
    self->vx += (sum_x / seen - self->vx) / 32;
    self->vy += (sum_y / seen - self->vy) / 32;
    meetings += seen;
}

static void fly(Bird *self) {
    self->px += self->vx;
    self->py += self->vy;
    if (self->px < 0 || self->px > 1000) self->vx = -self->vx;
    if (self->py < 0 || self->py > 1000) self->vy = -self->vy;
}

int main(void) {
    while (count < 500) {
        Bird *bird = birds[count++] = malloc(sizeof *bird);
        bird->px = roll(1000);
        bird->py = roll(1000);
        bird->vx = roll(9) - 4;
        bird->vy = roll(9) - 4;
    }
    for (int frame = 0; frame < 300; frame++) {
        for (int i = 0; i < count; i++) steer(birds[i]);
        for (int i = 0; i < count; i++) fly(birds[i]);
    }
    printf("result %d\n", meetings);
}
