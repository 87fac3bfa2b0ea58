/* Wang-Landau sampling of the 2D Ising model. README.md has the maths. */

#include "kernels/families/muca/convert.cl"
#include "kernels/muca-ising2d/lattice.cl"
#include "kernels/wang-landau/logarithm.cl"
#include "kernels/wang-landau/table.cl"

typedef struct {
    intv place; /* in the window */
    uintv ln_g; /* the table's entry there */
} walkers;

/* What a walker's table has gained, which the host compares with the steps that it asked for. */
typedef struct {
    ulong deposits;
    ulong sum_at_launch; /* the table's sum when the launch began */
} deposit_total;

/* One step of a work-item's walkers, each of which accepts a rise of ln g up to its `allowance`. */
INLINE void take_step(lattice spins, const stencil *at, tables own, uint increment,
                      const intv allowance[DEPTH], walkers now[DEPTH])
{
    intv move[DEPTH], accepted[DEPTH];
    indices from[DEPTH], to[DEPTH];
    propose(spins, at, move);
    EACH_VECTOR (v) {
        intv target = now[v].place + move[v];
        set_indices(&from[v], now[v].place);
        set_indices(&to[v], as_uintv(target) < WIDTH ? target : now[v].place);
    }
    EACH_VECTOR (v)
        deposit(own, v, &from[v], increment);
    EACH_VECTOR (v) {
        intv target = now[v].place + move[v];
        uintv here = now[v].ln_g + increment;
        uintv there = look_up(own, v, &to[v]);
        accepted[v] = (as_uintv(target) < WIDTH) & (as_intv(there - here) <= allowance[v]);
        now[v].place = accepted[v] ? target : now[v].place;
        now[v].ln_g = accepted[v] ? there : here;
    }
    flip(spins, at, accepted);
}

OUT_OF_LINE void run_item(size_t item, step_range run, uint first_walker, site_source sites,
                          global cell *stored, lattice UNALIASED spins, global intv *places,
                          global uint *ln_g, tables own, global deposit_total *deposit_totals,
                          uint increment, uint shift)
{
    PRIVATE_LATTICE(spins);
    PRIVATE_SITES(sites);
    fetch_lattice(spins, stored);
    deposit_totals += item * ITEM_WALKERS;
    ROLLED_FOR (int walker = 0; walker < ITEM_WALKERS; walker++)
        deposit_totals[walker].sum_at_launch = fetch_table(own, ln_g, walker);

    walkers now[DEPTH];
    random_stream streams[DEPTH];
    EACH_VECTOR (v) {
        indices from;
        now[v].place = places[item * DEPTH + v];
        set_indices(&from, now[v].place);
        now[v].ln_g = look_up(own, v, &from);
        streams[v] = open_stream(run.counter, first_walker + item_walkers(item, v));
    }

    EACH_BLOCK (block, sites, run) {
        random_block random[DEPTH];
        EACH_DRAW (v)
            philox(counter_of(run, block), streams + v, MB_STREAM_KEY, TOGETHER, random + v);
        EACH_PHASE (phase) {
            const stencil at = stencil_at(sites, run, block, phase);
            intv allowance[DEPTH];
            EACH_VECTOR (v)
                allowance[v] = minus_log(random[v].word[phase]) >> shift;
            take_step(spins, &at, own, at.ones ? increment : 0, allowance, now);
        }
    }

    EACH_VECTOR (v)
        places[item * DEPTH + v] = now[v].place;
    ROLLED_FOR (int walker = 0; walker < ITEM_WALKERS; walker++)
        deposit_totals[walker].deposits +=
            store_table(own, ln_g, walker) - (uint)deposit_totals[walker].sum_at_launch;
    store_lattice(spins, stored);
}

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void
wang_landau(global cell *restrict lattices, global intv *restrict places, global uint *ln_g,
            global deposit_total *restrict deposit_totals, uint first_walker, uint4 counter,
            uint begin, uint end, uint increment, uint shift)
{
    const step_range run = {counter, begin, end, 0};
    global cell *stored = lattices + first_cell(get_global_id(0));
    ln_g += get_global_id(0) * ITEM_WALKERS * WIDTH;
    DECLARE_LATTICE(spins, stored);
    DECLARE_TABLES(own, ln_g);
    DECLARE_SITES(sites);
    if (SITES == SITES_SHARED || EVERY_ITEM)
        run_item(get_global_id(0), run, first_walker, sites, stored, spins, places, ln_g, own,
                 deposit_totals, increment, shift);
}
