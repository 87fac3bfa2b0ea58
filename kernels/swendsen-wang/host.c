/* The host's side of the Swendsen-Wang lattices on a device: buffers and launches. */
#include "kernels/swendsen-wang/model.h"

#include <string.h>

/* A unit is the slices of one walker, which add up to its summary. */
static void add_slices(const mb_host *host, const mb_transfer *transfer)
{
    const mb_cluster_shape *shape = host->problem->values;
    const size_t states = shape->magnet.states;
    const uint32_t *slices = transfer->packed;
    uint32_t *summary = (uint32_t *)transfer->field + transfer->first * states;
    memset(summary, 0, sizeof *summary * transfer->count * states);
    for (size_t slice = 0; slice < transfer->count * shape->slices; slice++)
        for (size_t i = 0; i < states; i++)
            summary[slice / shape->slices * states + i] += slices[slice * states + i];
}

mb_buffers mb_cluster_buffers(const mb_variant *variant)
{
    const mb_cluster_shape *shape = variant->problem->values;
    const size_t walkers = variant->problem->walkers, cells = walkers * shape->cells;
    const size_t walker_slices = sizeof(uint32_t) * shape->slices * shape->magnet.states;
    return (mb_buffers){{
        [MB_LATTICES] = {MB_HOLDS(MB_SPINS)},
        [MB_OFFERS] = {.bytes = sizeof(uint32_t) * cells * shape->magnet.planes},
        [MB_BONDS] = {.bytes = sizeof(mb_cell_bonds) * cells},
        [MB_LABELS] = {.bytes = sizeof(uint32_t[32]) * cells},
        [MB_ROUNDS] = {.bytes = sizeof(uint32_t[2]) * walkers},
        [MB_SLICES] = {MB_HOLDS(MB_SPIN_SUMMARY), .output = true, .bytes = walker_slices * walkers,
                       .pack = add_slices,
                       .layout = "SLICES summaries per walker, which add up to its own",
                       .unit = walker_slices},
        [MB_STEPS] = {MB_LOOP_COUNTS(MB_SPIN_COUNTER, 1)},
    }};
}

static void activate(mb_host *host)
{
    const mb_cluster_shape *shape = host->problem->values;
    const mb_cluster_layout *layout = host->values;
    const uint32_t *threshold = mb_data(host->shared, MB_SPIN_THRESHOLDS);
    mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, mb_spin_seed(host->shared), host->step, 0);
    MB_LAUNCH(host, "activate", layout->cell_items, host->buffers[MB_LATTICES],
              host->buffers[MB_BONDS], host->buffers[MB_OFFERS], MB_UINT(layout->cells),
              MB_FIRST_CELL(host, shape), MB_SWEEP_COUNTER(counter),
              mb_meaning(MB_VALUE(*threshold),
                         "the probability of a bond between equal spins, times 2^32"));
}

static void label(mb_host *host)
{
    const mb_cluster_layout *layout = host->values;
    MB_LAUNCH(host, "label", host->plan->global, host->buffers[MB_BONDS], host->buffers[MB_LABELS],
              MB_UINT(layout->all_tiles));
}

static void join(mb_host *host)
{
    const mb_cluster_layout *layout = host->values;
    const mb_argument bonds = host->buffers[MB_BONDS], labels = host->buffers[MB_LABELS];
    const size_t per_tile = layout->all_tiles * layout->work_group;
    const size_t per_lattice = host->problem->walkers * layout->work_group;
    if (layout->joining.relaxation) {
        const mb_argument rounds = host->buffers[MB_ROUNDS];
        for (uint32_t round = 0; round < layout->rounds; round++)
            MB_LAUNCH(host, "relax", per_tile, bonds, labels, rounds, MB_VALUE(round));
        MB_LAUNCH(host, "relax_to_the_end", per_lattice, bonds, labels, rounds,
                  MB_VALUE(layout->rounds));
        return;
    }
    if (layout->joining.union_find)
        MB_LAUNCH(host, "unite", per_tile, bonds, labels);
    for (uint32_t level = 1; level <= layout->rounds; level++) {
        size_t blocks = (((layout->across - 1) >> level) + 1) * (((layout->down - 1) >> level) + 1);
        MB_LAUNCH(host, "sew", blocks * per_lattice, bonds, labels, MB_VALUE(level));
    }
    MB_LAUNCH(host, "settle", per_tile, bonds, labels);
}

static void flip(mb_host *host)
{
    const mb_cluster_layout *layout = host->values;
    MB_LAUNCH(host, "flip", layout->cell_items, host->buffers[MB_LATTICES], host->buffers[MB_BONDS],
              host->buffers[MB_OFFERS], host->buffers[MB_LABELS], MB_UINT(layout->cells),
              host->buffers[MB_STEPS]);
    host->step++;
}

void mb_cluster_measure(mb_host *host)
{
    const mb_cluster_shape *shape = host->problem->values;
    MB_LAUNCH(host, "measure", host->problem->walkers * shape->slices * host->plan->local,
              host->buffers[MB_LATTICES], host->buffers[MB_SLICES]);
}

static void measure_if_due(mb_host *host)
{
    const mb_cluster_shape *shape = host->problem->values;
    if (host->step % shape->magnet.measure_every == 0)
        mb_host_measure(host);
}

const mb_phase mb_cluster_phases[] = {
    {"bonds", activate},
    {"labelling", label},
    {"joining", join},
    {"flip", flip},
    {"measurement", measure_if_due},
    {0},
};
