#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *VERBS[] = {"Take", "drop", "EXAMINE", "open", "whistle"};
static const char *THINGS[] = {"lantern", "Rope", "mailbox", "screwdriver", "key", "sandwich"};
static struct { char name[16]; int count; } carried[16];
static int seed = 1;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }

static int *count_of(const char *thing) {
    int i = 0;
    while (carried[i].name[0] && strcmp(carried[i].name, thing)) i++;
    strcpy(carried[i].name, thing);
    return &carried[i].count;
}

static void answer(char *command, char *out) {
    char *words[8];
    int count = 0;
    for (char *at = command; *at; at++) *at = tolower(*at);
    for (char *word = strtok(command, " "); word; word = strtok(NULL, " ")) words[count++] = word;
    char *thing = words[count - 1];
    if (!strcmp(words[0], "take")) sprintf(out, "You now have %d of the %s.", ++*count_of(thing), thing);
    else if (!strcmp(words[0], "drop")) { *count_of(thing) = 0; strcpy(stpcpy(stpcpy(out, "The "), thing), " is gone."); }
    else if (!strncmp(words[0], "exam", 4)) {
        const char *pattern = "It is a plain THING.", *hole = strstr(pattern, "THING");
        strcpy(stpcpy(stpncpy(out, pattern, hole - pattern), thing), hole + 5);
    } else {
        out = stpcpy(out, "You cannot");
        for (int i = 0; i < count; i++) out = stpcpy(stpcpy(out, " "), words[i]);
        strcpy(out, ".");
    }
}

int main(void) {
    int total = 0;
    for (int i = 0; i < 400000; i++) {
        char command[64], out[96], *end = stpcpy(stpcpy(stpcpy(command, " "), VERBS[roll(5)]), " the ");
        strcpy(end, THINGS[roll(6)]);
        answer(command, out);
        total += strlen(out);
    }
    printf("result %d\n", total);
}
