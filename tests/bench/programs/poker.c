#include <stdio.h>
#include <stdlib.h>

typedef struct { int rank, suit; } Card;
static Card deck[52];
static int seed = 7;

static int roll(int range) { seed = (seed * 75 + 74) % 65537; return seed % range; }
static int by_rank(const void *a, const void *b) { return ((const Card *)a)->rank - ((const Card *)b)->rank; }

static void deal(Card *hand) {
    for (int i = 0; i < 5; i++) {
        int other = i + roll(52 - i);
        hand[i] = deck[other];
        deck[other] = deck[i];
        deck[i] = hand[i];
    }
    qsort(hand, 5, sizeof *hand, by_rank);
}

static int worth(const Card *hand) {
    int counts[13] = {0}, is_flush = 1, pairs = 0;
    for (int i = 0; i < 5; i++) {
        counts[hand[i].rank]++;
        if (hand[i].suit != hand[0].suit) is_flush = 0;
    }
    for (int i = 0; i < 13; i++) pairs += counts[i] * (counts[i] - 1) / 2;
    return pairs + (is_flush ? 20 : 0) + (pairs == 0 && hand[4].rank - hand[0].rank == 4 ? 10 : 0);
}

int main(void) {
    for (int i = 0; i < 52; i++) deck[i] = (Card){i % 13, i / 13};
    int total = 0;
    Card hand[5];
    for (int i = 0; i < 600000; i++) { deal(hand); total += worth(hand); }
    printf("result %d\n", total);
}
