#include <stdio.h>
enum { N = 20000 };
static int scores[N];

int main(void) {
    int seed = 7, found = 0;
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < N; i++) scores[i] = seed = seed * 1103 % 1000003;
        for (int gap = 9841; gap > 0; gap /= 3)
            for (int i = gap; i < N; i++) {
                int held = scores[i], j = i;
                for (; j >= gap && scores[j - gap] > held; j -= gap) scores[j] = scores[j - gap];
                scores[j] = held;
            }
        for (int i = 0; i < N; i++) {
            seed = seed * 1103 % 1000003;
            int low = 0, high = N - 1;
            while (low < high) {
                int middle = (low + high) / 2;
                if (scores[middle] < seed) low = middle + 1;
                else high = middle;
            }
            found += low;
        }
        found %= 1000003;
    }
    printf("result %d\n", found);
}
