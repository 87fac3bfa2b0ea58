/* Usage: blume_capel_counts D   Prints "E,ln_g" of the 4 × 4 Blume-Capel model, from all 3¹⁶
 * states. It shares no code with the example that it checks. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { L = 4, ROWS = 81, OFFSET = 256 };

static int spin(int row, int x)
{
    for (x %= L; x > 0; x--)
        row /= 3;
    return row % 3 - 1;
}

int main(int argc, char **argv)
{
    int field = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 100;
    if (abs(field) > 8)
        return 2;
    static int pair[ROWS][ROWS]; /* a row's own energy, and its bonds to the next */
    for (int a = 0; a < ROWS; a++)
        for (int b = 0; b < ROWS; b++)
            for (int x = 0; x < L; x++)
                pair[a][b] += spin(a, x) * (field * spin(a, x) - spin(a, x + 1) - spin(b, x));
    static long counts[2 * OFFSET];
    for (int a = 0; a < ROWS; a++)
        for (int b = 0; b < ROWS; b++)
            for (int c = 0; c < ROWS; c++)
                for (int d = 0; d < ROWS; d++)
                    counts[OFFSET + pair[a][b] + pair[b][c] + pair[c][d] + pair[d][a]]++;
    puts("E,ln_g");
    for (int i = 0; i < 2 * OFFSET; i++)
        if (counts[i])
            printf("%d,%.12f\n", i - OFFSET, log((double)counts[i]));
    return 0;
}
