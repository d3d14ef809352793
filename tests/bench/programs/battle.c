#include <stdio.h>
#include <stdlib.h>

typedef struct Soldier Soldier;
typedef struct { int health; int (*damage)(Soldier *); void (*hurt)(Soldier *, int); } Kind;
struct Soldier { const Kind *kind; int health, power, wait, is_gone, users; Soldier *foe; };
static Soldier *army[2000];
static int seed = 8, fallen;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }
static int plain_damage(Soldier *self) { return self->power; }
static int archer_damage(Soldier *self) { return self->power + self->health / 20; }
static void plain_hurt(Soldier *self, int amount) { self->health -= amount; }
static void knight_hurt(Soldier *self, int amount) { self->health -= amount / 2 + 1; }
static const Kind KINDS[] = {{60, plain_damage, plain_hurt}, {90, plain_damage, knight_hurt}, {60, archer_damage, plain_hurt}};
static void release(Soldier *soldier) { if (soldier && --soldier->users == 0) free(soldier); }

static Soldier *recruit(void) {
    const Kind *kind = &KINDS[roll(3)];
    Soldier *soldier = malloc(sizeof *soldier);
    *soldier = (Soldier){kind, kind->health, 5, 0, 0, 1, NULL};
    return soldier;
}

static void act(Soldier *self) {
    if (self->wait > 0) self->wait--;
    else { self->foe->kind->hurt(self->foe, self->kind->damage(self)); self->wait = 2; }
}

int main(void) {
    for (int i = 0; i < 2000; i++) army[i] = recruit();
    for (int turn = 0; turn < 4000; turn++) {
        for (int i = 0; i < 2000; i++) {
            Soldier *soldier = army[i];
            if (!soldier->foe || soldier->foe->is_gone) {
                release(soldier->foe);
                soldier->foe = army[(i + 1 + 2 * roll(1000)) % 2000];
                soldier->foe->users++;
            }
            act(soldier);
        }
        for (int i = 0; i < 2000; i++) {
            if (army[i]->health > 0) continue;
            army[i]->is_gone = 1;
            release(army[i]->foe);
            release(army[i]);
            army[i] = recruit();
            fallen++;
        }
    }
    printf("result %d\n", fallen);
}
