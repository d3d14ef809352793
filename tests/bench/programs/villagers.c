#include <stdio.h>

typedef enum { IDLE, WALKING, WORKING, SLEEPING } State;
typedef struct Villager { int (*yield)(struct Villager *); State state; int energy, timer; } Villager;
static Villager people[2000];
static int stock;

static int plain_yield(Villager *self) { (void)self; return 1; }
static int farmer_yield(Villager *self) { return 2 + self->timer % 3; }
static int miner_yield(Villager *self) { return plain_yield(self) + self->energy / 16; }

static void think(Villager *self) {
    switch (self->state) {
        case IDLE: self->state = self->energy < 20 ? SLEEPING : WALKING; break;
        case WALKING: if (++self->timer % 7 == 0) self->state = WORKING; break;
        case WORKING:
            self->energy -= 3;
            stock += self->yield(self);
            if (self->energy % 5 == 0) self->state = IDLE;
            break;
        case SLEEPING: if ((self->energy += 4) > 60) self->state = IDLE; break;
    }
}

int main(void) {
    for (int i = 0; i < 2000; i++)
        people[i] = (Villager){i % 3 == 0 ? farmer_yield : i % 3 == 1 ? miner_yield : plain_yield, IDLE, 20 + i % 41, i % 11};
    for (int frame = 0; frame < 10000; frame++)
        for (int i = 0; i < 2000; i++) think(&people[i]);
    printf("result %d\n", stock);
}
