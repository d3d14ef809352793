#include <math.h>
#include <stdio.h>

typedef struct { double px, py, vx, vy; int x, y, life; } Spark;
static Spark sparks[8000];
static int count, seed = 9, landed;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

int main(void) {
    for (int frame = 0; frame < 3000; frame++) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            Spark *spark = &sparks[i];
            spark->vy -= 0.125;
            spark->px += spark->vx;
            spark->py += spark->vy;
            spark->x = (int)floor(spark->px);
            spark->y = (int)floor(spark->py);
            if (--spark->life == 0) landed += spark->x + spark->y;
            else sparks[kept++] = *spark;
        }
        count = kept;
        for (int i = 0; i < 100; i++) {
            double vx = roll(64) / 16.0 - 2, vy = roll(64) / 8.0;
            sparks[count++] = (Spark){.vx = vx, .vy = vy, .life = 20 + roll(60)};
        }
    }
    printf("result %d\n", landed);
}
