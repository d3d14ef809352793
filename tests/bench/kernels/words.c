#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    int total = 0;
    for (int round = 0; round < 300000; round++) {
        char record[80], label[80], *fields[4], *rest = record;
        snprintf(record, sizeof record, "hero%d,%d,sword of %d winds,%d", round % 97, round, round % 13, round * 7 % 1000);
        for (int count = 0; rest; count++) fields[count] = strsep(&rest, ",");
        int length = 0;
        for (char *c = strstr(fields[2], " of ") + 4; *c; c++) label[length++] = toupper(*c);
        for (int missing = 5 - strlen(fields[3]); missing > 0; missing--) label[length++] = '0';
        length = stpcpy(label + length, fields[3]) - label;
        total += atoi(fields[1]) % 7 + length;
        for (int i = 0; i < length; i++) total += label[i];
        total %= 1000003;
    }
    printf("result %d\n", total);
}
