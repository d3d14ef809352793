#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double along, speed; int health, is_gone, users; } Creep;
typedef struct { double at; Creep *target; } Dart;
static Creep *creeps[10000];
static Dart *darts[10000];
static int creep_count, dart_count, seed = 4, kills;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }
static void release(Creep *creep) { if (--creep->users == 0) free(creep); }
static void drop(int i) { creeps[i]->is_gone = 1; release(creeps[i]); creeps[i] = creeps[--creep_count]; }

static Creep *nearest(double place) {
    Creep *best = NULL;
    double gap = 150;
    for (int i = 0; i < creep_count; i++)
        if (fabs(creeps[i]->along - place) < gap) { gap = fabs(creeps[i]->along - place); best = creeps[i]; }
    return best;
}

int main(void) {
    for (int frame = 0; frame < 8000; frame++) {
        *(creeps[creep_count++] = malloc(sizeof(Creep))) = (Creep){0, 1 + roll(100000) / 65536.0, 30, 0, 1};
        for (int i = creep_count - 1; i >= 0; i--)
            if ((creeps[i]->along += creeps[i]->speed) > 3000) drop(i);
        for (int tower = frame % 5; tower < 25; tower += 5) {
            Creep *target = nearest(300.5 + tower * 100);
            if (!target) continue;
            target->users++;
            *(darts[dart_count++] = malloc(sizeof(Dart))) = (Dart){300.5 + tower * 100, target};
        }
        for (int i = dart_count - 1; i >= 0; i--) {
            Dart *dart = darts[i];
            if (!dart->target->is_gone && fabs(dart->target->along - dart->at) > 6) {
                dart->at += dart->target->along > dart->at ? 6 : -6;
                continue;
            }
            dart->target->health -= 4;
            release(dart->target);
            free(dart);
            darts[i] = darts[--dart_count];
        }
        for (int i = creep_count - 1; i >= 0; i--)
            if (creeps[i]->health <= 0) { kills++; drop(i); }
    }
    printf("result %d\n", kills);
}
