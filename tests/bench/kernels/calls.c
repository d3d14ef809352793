#include <stdio.h>
static int state = 7;
static int limit(int value, int low, int high) { return value < low ? low : value > high ? high : value; }
static int next_random(int range) {
    state = state * 1103 % 1000003;
    return state % range;
}

static int damage(int attack, int armour, int roll) {
    int dealt = limit(attack - armour, 1, 40);
    if (roll < 5) return 0;
    if (roll > 94) dealt *= 2;
    for (int bonus = roll; bonus > 70; bonus -= 10) dealt += limit(bonus / 8, 9, 11);
    return limit(dealt + roll / 10, 0, 99);
}

int main(void) {
    int total = 0;
    for (int round = 0; round < 6000000; round++)
        total = (total + damage(round % 60, round % 17, next_random(100))) % 1000003;
    printf("result %d\n", total);
}
