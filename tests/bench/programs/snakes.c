#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int body[32], length, heading; } Snake;
static const int STEPS[] = {1, 64, -1, -64};
static int seed = 3, turns;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static int contains(const Snake *snake, int cell) {
    for (int i = 0; i < snake->length; i++)
        if (snake->body[i] == cell) return 1;
    return 0;
}

static void slither(Snake *snake) {
    int head = (snake->body[0] + STEPS[snake->heading] + 4096) % 4096;
    if (roll(5) == 0 || contains(snake, head)) { snake->heading = roll(4); turns++; return; }
    memmove(snake->body + 1, snake->body, snake->length * sizeof(int));
    snake->body[0] = head;
    if (snake->length < 30) snake->length++;
}

int main(void) {
    Snake *snakes[100];
    for (int i = 0; i < 100; i++) *(snakes[i] = malloc(sizeof(Snake))) = (Snake){{i * 40}, 1, 0};
    for (int frame = 0; frame < 30000; frame++)
        for (int i = 0; i < 100; i++) slither(snakes[i]);
    printf("result %d\n", turns);
}
