#include <stdio.h>
#include <stdlib.h>
typedef struct Thing Thing;
typedef struct {
    int (*armour)(Thing *);
    void (*hurt)(Thing *, int);
    void (*advance)(Thing *, int);
} Class;
struct Thing { const Class *class; int health, steps; };

static void hurt(Thing *self, int force) {
    self->health -= force / self->class->armour(self);
    if (self->health < 0) self->health += 1000;
}
static void advance(Thing *self, int distance) { self->steps = (self->steps + distance) % 1009; }
static int animal_armour(Thing *self) { return 2; }
static int boar_armour(Thing *self) { return 3 + animal_armour(self); }
static void hare_advance(Thing *self, int distance) { advance(self, 2 * distance); }
static const Class kinds[] = {{animal_armour, hurt, advance}, {boar_armour, hurt, advance}, {animal_armour, hurt, hare_advance}};

int main(void) {
    static Thing *herd[1000];
    for (int i = 0; i < 1000; i++) *(herd[i] = malloc(sizeof(Thing))) = (Thing){&kinds[i * i % 7 % 3], 100, 0};
    for (int round = 0; round < 6000; round++) {
        for (int i = 0; i < 1000; i++) {
            herd[i]->class->hurt(herd[i], round % 50);
            herd[i]->class->advance(herd[i], i);
        }
    }
    int total = 0;
    for (int i = 0; i < 1000; i++) total += herd[i]->health + herd[i]->steps;
    printf("result %d\n", total);
}
