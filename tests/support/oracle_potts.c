/* A Potts state is a partition of the sites into k blocks, with one of q (q − 1) … (q − k + 1) ways
 * to give them different states. The partitions of a set follow from those of its subsets. */
#include "tests/support/oracle.h"
#include "tests/support/torus.h"

/* The partitions of a set, by the bonds between its blocks, their number, and the largest's size.
 */
typedef struct {
    uint64_t count[2 * MB_TORUS_SITES + 1][MB_TORUS_SITES + 1][MB_TORUS_SITES + 1];
} partitions;

/* Add the partitions of `set` that have this block. `known` has those of all lesser orbits. */
static void add_block(const mb_torus *torus, partitions **known, uint32_t set, uint32_t block)
{
    const uint32_t rest = set ^ block;
    const partitions *others = known[torus->least[rest]];
    const unsigned between = mb_set_size(torus->cut[block] & torus->cut[rest]);
    const unsigned size = mb_set_size(block);
    const unsigned left = mb_set_size(rest);
    for (unsigned unlike = 0; unlike <= MIN(2 * left, torus->bonds - between); unlike++)
        for (unsigned k = 0; k <= left; k++)
            for (unsigned n = 0; n <= left; n++)
                known[set]->count[unlike + between][k + 1][MAX(n, size)] +=
                    others->count[unlike][k][n];
}

static partitions *partition_lattice(const mb_torus *torus)
{
    const uint32_t whole = (1U << torus->sites) - 1;
    g_autofree partitions **known = g_new0(partitions *, whole + 1);
    known[0] = g_new0(partitions, 1);
    known[0]->count[0][0][0] = 1;
    for (uint32_t set = 1; set <= whole; set++) {
        if (!torus->orbit[set])
            continue;
        known[set] = g_new0(partitions, 1);
        const uint32_t first = set & -set;
        uint32_t companions = 0;
        do {
            add_block(torus, known, set, first | companions);
        } while ((companions = mb_next_subset(companions, set ^ first)));
    }
    for (uint32_t set = 0; set < whole; set++)
        g_free(known[set]);
    return known[whole];
}

mb_census *mb_census_potts(unsigned L, unsigned q)
{
    g_autofree mb_torus *torus = mb_torus_new(2, L);
    g_autofree partitions *all = partition_lattice(torus);
    mb_census *census = mb_census_new(q, torus->sites, torus->bonds, 1);
    long double namings = 1;
    for (unsigned k = 1; k <= MIN(q, torus->sites); k++) {
        namings *= q - k + 1;
        for (unsigned unlike = 0; unlike <= torus->bonds; unlike++)
            for (unsigned n = 1; n <= torus->sites; n++)
                census->states[mb_census_index(census, unlike, n)] +=
                    namings * all->count[unlike][k][n];
    }
    return census;
}
