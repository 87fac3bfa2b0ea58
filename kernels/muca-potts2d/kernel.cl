/* Multicanonical sampling of the 2D Potts model, with the sites, tables and tallies of the Ising
 * model's kernel. README.md has the maths. */

#define BINS (2 * L * L + 1)
#define MAX_MOVE 4

#include "kernels/families/muca/convert.cl"
#include "kernels/families/muca/tally.cl"
#include "kernels/families/muca/weights.cl"
#include "kernels/muca-potts2d/lattice.cl"

/* The high half of word · (q − 1). Even and odd lanes are multiplied where they lie. */
INLINE uintv state_drawn(uintv word)
{
#if LANES == 1
    return high_product(word, STATES - 1);
#else
    return interleave(widening_product(as_widev(word), STATES - 1) >> 32,
                      widening_product(as_widev(word) >> 32, STATES - 1) >> 32);
#endif
}

/* The chain: each block of random words serves four steps of every walker. A word times q − 1 has
 * the state drawn in its high half, and the word that decides in its low half. */
INLINE void walk(step_range run, site_source sites, lattice spins, TABLE table, table_copy copy,
                 tally sums, pending_counts pending[DEPTH], const random_stream streams[DEPTH],
                 intv bin[DEPTH])
{
    EACH_BLOCK (block, sites, run) {
        random_block random[DEPTH];
        EACH_DRAW (v)
            philox(counter_of(run, block), streams + v, MB_STREAM_KEY, TOGETHER, random + v);

        EACH_PHASE (phase) {
            const stencil at = stencil_at(sites, run, block, phase);
            uintv drawn[DEPTH], deciding[DEPTH];
            intv move[DEPTH], accepted[DEPTH], after[DEPTH];
            EACH_VECTOR (v) {
                drawn[v] = state_drawn(random[v].word[phase]);
                deciding[v] = random[v].word[phase] * (STATES - 1);
            }
            const proposal trial = propose(spins, &at, drawn, move);
            all_accept(table, copy, bin, move, deciding, accepted);
            flip(spins, &at, &trial, accepted);
            EACH_VECTOR (v)
                after[v] = accepted[v] ? bin[v] + move[v] : bin[v];
            count_all(sums, pending, phase, bin, move, after);
            EACH_VECTOR (v)
                bin[v] = after[v];
        }
    }
}

#include "kernels/families/muca/launch.cl"
