/* A model's energy bins, as far as flat-histogram methods need to know them. */
#ifndef MB_DENSITY_OF_STATES_SPECTRUM_H
#define MB_DENSITY_OF_STATES_SPECTRUM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t bins;
    size_t reach;            /* one move goes at most this many bins up or down */
    int64_t lowest, spacing; /* bin b has the energy lowest + b · spacing */
    size_t sites;
    bool *open; /* per bin: it can be reached, and lies in the energy window */
} mb_spectrum;

static inline double mb_energy(const mb_spectrum *spectrum, size_t bin)
{
    return (double)(spectrum->lowest + (int64_t)bin * spectrum->spacing);
}

static inline size_t mb_first_open(const mb_spectrum *spectrum)
{
    size_t bin = 0;
    while (!spectrum->open[bin])
        bin++;
    return bin;
}

static inline size_t mb_last_open(const mb_spectrum *spectrum)
{
    size_t bin = spectrum->bins - 1;
    while (!spectrum->open[bin])
        bin--;
    return bin;
}

/* A table of transitions has a row per bin, and a column per move from −reach to reach. */
static inline size_t mb_moves(const mb_spectrum *spectrum)
{
    return 2 * spectrum->reach + 1;
}

#endif
