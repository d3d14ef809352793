#include <stdio.h>
#include <stdlib.h>

typedef struct { double height, speed; int life; } Water;
static Water *drops[20000], *splashes[20000];
static int drop_count, splash_count, seed = 2, wet;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static void step(void) {
    for (int i = 0; i < 80; i++) {
        Water *drop = drops[drop_count++] = malloc(sizeof *drop);
        drop->height = 200 + roll(200);
        drop->speed = roll(16) / 8.0;
    }
    for (int i = drop_count - 1; i >= 0; i--) {
        Water *drop = drops[i];
        drop->speed += 0.125;
        drop->height -= drop->speed;
        if (drop->height > 0) continue;
        *(splashes[splash_count++] = malloc(sizeof(Water))) = (Water){0, drop->speed / 2, 12};
        free(drop);
        drops[i] = drops[--drop_count];
    }
    int kept = 0;
    for (int i = 0; i < splash_count; i++) {
        Water *splash = splashes[i];
        splash->height += splash->speed;
        if (--splash->life > 0) splashes[kept++] = splash;
        else { wet += splash->height > 50; free(splash); }
    }
    splash_count = kept;
}

int main(void) {
    for (int frame = 0; frame < 5000; frame++) step();
    printf("result %d\n", wet);
}
