#include <stdio.h>
#include <string.h>

int main(void) {
    const char *names[] = {"red", "green", "blue", "amber"};
    char line[128], best[128] = "";
    for (int round = 0; round < 200000; round++) {
        int length = sprintf(line, "%s %d:", names[round % 4], round % 977);
        for (int lap = 1; lap <= 4; lap++) length += sprintf(line + length, " %g", (round % 5000 + lap) / 7.0);
        if (strcmp(line, best) > 0) strcpy(best, line);
    }
    printf("result %s\n", best);
}
