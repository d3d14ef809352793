#include <stdio.h>
enum { N = 1000000 };
static int is_composite[N];

int main(void) {
    int primes = 0;
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < N; i++) is_composite[i] = 0;
        for (int i = 2; i * i < N; i++)
            if (!is_composite[i])
                for (int j = i * i; j < N; j += i) is_composite[j] = 1;
        for (int i = 2 + round; i < N; i++) primes += !is_composite[i];
    }
    printf("result %d\n", primes);
}
