/* The Ising walkers' Markov chain. Each block of random words serves four steps of every walker. */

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
            intv move[DEPTH], accepted[DEPTH];
            propose(spins, &at, move);
            EACH_VECTOR (v)
                accepted[v] = accepts(table, copy, bin[v], move[v], random[v].word[phase]);
            flip(spins, &at, accepted);
            EACH_VECTOR (v) {
                intv after = accepted[v] ? bin[v] + move[v] : bin[v];
                count_step(sums, &pending[v], phase, bin[v], move[v], after);
                bin[v] = after;
            }
        }
    }
}
