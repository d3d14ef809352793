#include <stdio.h>
#include <stdlib.h>

typedef struct Town Town;
typedef struct { Town *to; int miles; } Road;
struct Town { int cost, is_done, road_count; Road *roads; };
static Town *towns[1500], *open[9001];
static int seed = 3;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static void add_road(Town *from, Town *to, int miles) {
    from->roads = realloc(from->roads, (from->road_count + 1) * sizeof(Road));
    from->roads[from->road_count++] = (Road){to, miles};
}

static int miles_between(Town *home, Town *goal) {
    for (int i = 0; i < 1500; i++) { towns[i]->cost = 1000000; towns[i]->is_done = 0; }
    home->cost = 0;
    int count = 0;
    open[count++] = home;
    while (count > 0) {
        int best = 0;
        for (int i = 1; i < count; i++)
            if (open[i]->cost < open[best]->cost) best = i;
        Town *here = open[best];
        open[best] = open[--count];
        if (here == goal) return here->cost;
        if (here->is_done) continue;
        here->is_done = 1;
        for (Road *road = here->roads; road < here->roads + here->road_count; road++) {
            if (here->cost + road->miles >= road->to->cost) continue;
            road->to->cost = here->cost + road->miles;
            open[count++] = road->to;
        }
    }
    return 0;
}

int main(void) {
    for (int i = 0; i < 1500; i++) towns[i] = calloc(1, sizeof(Town));
    for (int i = 0; i < 4500; i++) {
        int other = (i / 3 + 1 + roll(20)) % 1500, miles = 1 + roll(50);
        add_road(towns[i / 3], towns[other], miles);
        add_road(towns[other], towns[i / 3], miles);
    }
    int total = 0;
    for (int trip = 0; trip < 600; trip++) total += miles_between(towns[trip], towns[roll(1500)]);
    printf("result %d\n", total);
}
