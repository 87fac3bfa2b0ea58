/* Periodic lattices of up to 16 sites, on which a set of sites or of bonds is one word. Their
 * symmetries shorten the enumerations of oracle.h. */
#ifndef MB_SUPPORT_TORUS_H
#define MB_SUPPORT_TORUS_H

#include <glib.h>
#include <stdint.h>

enum {
    MB_TORUS_SITES = 16,
    MB_TORUS_SYMMETRIES = 384, /* of the 4 × 4 torus, which is the four-dimensional cube */
};

/* Site x + Ly has the bonds axis × sites + site, which lead up the axes. */
typedef struct {
    unsigned sites, bonds, symmetries;
    uint8_t ends[2 * MB_TORUS_SITES][2];
    uint8_t image[MB_TORUS_SYMMETRIES][MB_TORUS_SITES]; /* every map that keeps the bonds */
    uint32_t cut[1 << MB_TORUS_SITES];   /* the bonds that have just one end in a set of sites */
    uint16_t least[1 << MB_TORUS_SITES]; /* the least image of a set, which stands for its orbit */
    uint16_t orbit[1 << MB_TORUS_SITES]; /* the size of that orbit; 0 for its other members */
} mb_torus;

/* A ring or a square with L ≥ 3. Release with g_free. */
mb_torus *mb_torus_new(unsigned dimensions, unsigned L);

/* The bond between two sites, or −1. */
int mb_torus_bond(const mb_torus *torus, unsigned a, unsigned b);

uint32_t mb_torus_image(const mb_torus *torus, unsigned symmetry, uint32_t sites);

static inline unsigned mb_set_size(uint32_t set)
{
    return (unsigned)__builtin_popcount(set);
}

/* The subsets of `whole` in ascending order. After the last comes the empty one again. */
static inline uint32_t mb_next_subset(uint32_t subset, uint32_t whole)
{
    return (subset - whole) & whole;
}

#endif
