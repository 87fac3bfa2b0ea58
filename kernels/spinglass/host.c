/* The host's side of the spin-glass samples on a device: buffers and launches. */
#include "kernels/spinglass/model.h"

/* COUNTS and MARKS pass between the kernels of a round of tempering. */
enum { TABLE, SPINS, BONDS, READINGS, TRIPS, COUNTS, MARKS, HALF_SWEEPS, SWAPS, LOWEST, KEPT };

static void add_sweeps(const mb_host *host, const mb_transfer *transfer)
{
    *(uint64_t *)transfer->field += mb_least_count(transfer) / 2 * host->problem->walkers;
}

/* The rounds in the first `steps` steps that try a swap between this temperature and the next. */
static uint64_t rounds_until(const mb_glass *glass, size_t hot, uint64_t steps)
{
    return (steps / glass->swap_every + hot % 2) / 2;
}

/* The device counts swaps by pack, temperature, replica and lane. The tries need no counting. */
static void add_swaps_and_tries(const mb_host *host, const mb_transfer *transfer)
{
    const mb_glass *glass = host->problem->values;
    const mb_glass_variant *own = host->values;
    const uint64_t *counted = transfer->packed;
    uint64_t *swaps = transfer->field;
    uint64_t *tries = mb_data(transfer->state, MB_GLASS_TRIES_FIELD);
    for (size_t i = 0; i < transfer->bytes / sizeof *counted; i++)
        swaps[i / (MB_GLASS_REPLICAS * own->lanes) % glass->temperatures] += counted[i];
    for (size_t hot = 0; hot + 1 < glass->temperatures; hot++) {
        const uint64_t rounds = rounds_until(glass, hot, host->step) -
                                rounds_until(glass, hot, host->step - host->tallied);
        tries[hot] += rounds * MB_GLASS_REPLICAS * host->problem->walkers;
    }
}

mb_buffers mb_glass_buffers(const mb_variant *variant)
{
    const mb_glass *glass = variant->problem->values;
    const mb_glass_variant *own = variant->values;
    const size_t groups = mb_plan_groups(&variant->plan);
    const size_t samples = own->packs * own->pack;
    const size_t replicas = glass->temperatures * MB_GLASS_REPLICAS;
    const size_t spins = replicas * own->lattice_bytes;
    const size_t bonds = glass->lattice.dimensions * own->lattice_bytes;
    return (mb_buffers){{
        [TABLE] = {MB_HOLDS(MB_GLASS_TABLE_FIELD)},
        [SPINS] = {own->packs * spins, MB_HOLDS(MB_GLASS_SPINS_FIELD), .pack = mb_glass_pack,
                   .layout = "by pack, temperature, replica, colour and site, a vector with a bit "
                             "for each of the pack's samples",
                   .unit = spins},
        [BONDS] = {own->packs * bonds, MB_HOLDS(MB_GLASS_BONDS_FIELD), .pack = mb_glass_pack,
                   .layout = "likewise, by pack, direction, colour and site", .unit = bonds},
        [READINGS] = {samples * glass->temperatures * sizeof(mb_glass_reading),
                      MB_HOLDS(MB_GLASS_READINGS_FIELD)},
        [TRIPS] = {samples * sizeof(uint32_t), MB_HOLDS(MB_GLASS_TRIPS_FIELD)},
        [COUNTS] = {.bytes = groups * MB_GLASS_COUNTS * own->pack * sizeof(uint32_t)},
        [MARKS] = {.bytes = own->packs * replicas * own->vector_bytes},
        [HALF_SWEEPS] = {groups * sizeof(uint64_t), MB_HOLDS(MB_GLASS_SWEEPS_FIELD),
                         .pack = add_sweeps,
                         .layout = "a ulong per work-group, which counts its half sweeps"},
        [SWAPS] = {own->packs * replicas * own->lanes * sizeof(uint64_t),
                   MB_HOLDS(MB_GLASS_SWAPS_FIELD), .pack = add_swaps_and_tries,
                   .layout = "ulongs by pack, temperature, replica and lane"},
        [LOWEST] = {MB_HOLDS(MB_GLASS_LOWEST_FIELD)},
        [KEPT] = {own->packs * own->lattice_bytes, MB_HOLDS(MB_GLASS_LOWEST_SPINS_FIELD),
                  .pack = mb_glass_pack, .layout = "like the spins, by pack, colour and site",
                  .unit = own->lattice_bytes},
    }};
}

static void sweep(mb_host *host, const mb_glass *glass, uint64_t steps)
{
    const mb_glass_variant *own = host->values;
    const mb_argument *buffers = host->buffers;
    const uint32_t count = own->tiles > 1 ? 1 : (uint32_t)(2 * steps);
    for (uint64_t half = 2 * host->step; half < 2 * (host->step + steps); half += count)
        MB_LAUNCH(host, "sweep", host->plan->global, buffers[SPINS], buffers[BONDS], buffers[TABLE],
                  buffers[HALF_SWEEPS], MB_UINT(glass->temperatures), MB_FIRST_WALKER(host),
                  MB_SEED(glass->seed),
                  mb_meaning(MB_VALUE(half), "the half sweeps made so far = 2 * step + value % 2"),
                  MB_VALUE(count));
    host->step += steps;
}

static void count_bonds(const mb_host *host, const mb_glass *glass)
{
    MB_LAUNCH(host, "count", host->plan->global, host->buffers[SPINS], host->buffers[BONDS],
              host->buffers[COUNTS], MB_UINT(glass->temperatures));
}

static void temper(const mb_host *host, const mb_glass *glass)
{
    const mb_glass_variant *own = host->values;
    const mb_argument *buffers = host->buffers;
    const uint32_t temperatures = (uint32_t)glass->temperatures;
    const uint32_t parity = mb_glass_parity(glass, host->step);
    const uint32_t couples = (temperatures - parity) / 2;
    const mb_argument step =
        mb_meaning(MB_VALUE(host->step), "the steps made, with this one = step + 1");
    count_bonds(host, glass);
    MB_LAUNCH(host, "decide", own->packs * (temperatures / 2 + 1) * own->work_group,
              buffers[COUNTS], buffers[TABLE], buffers[READINGS], buffers[TRIPS], buffers[MARKS],
              buffers[SWAPS], buffers[LOWEST], MB_VALUE(temperatures), MB_FIRST_WALKER(host),
              MB_UINT(host->problem->walkers), MB_SEED(glass->seed), step, MB_VALUE(parity));
    MB_LAUNCH(host, "keep_lowest", own->packs * own->tiles * own->work_group, buffers[READINGS],
              buffers[LOWEST], buffers[SPINS], buffers[KEPT], MB_VALUE(temperatures),
              MB_UINT(host->problem->walkers), step);
    if (couples)
        MB_LAUNCH(host, "exchange", own->packs * couples * own->tiles * own->work_group,
                  buffers[SPINS], buffers[MARKS], MB_VALUE(temperatures), MB_VALUE(couples),
                  MB_VALUE(parity));
}

void mb_glass_launch(mb_host *host, uint64_t steps)
{
    const mb_glass *glass = host->problem->values;
    const uint64_t every = glass->swap_every;
    while (steps > 0) {
        uint64_t taken = MIN(steps, every - host->step % every);
        sweep(host, glass, taken);
        if (host->step % every == 0)
            temper(host, glass);
        steps -= taken;
    }
}

/* A round of tempering takes its own readings. */
void mb_glass_measure(mb_host *host)
{
    const mb_glass *glass = host->problem->values;
    const mb_glass_variant *own = host->values;
    if (host->step % glass->swap_every == 0)
        return;
    count_bonds(host, glass);
    MB_LAUNCH(host, "take_readings", own->packs * glass->temperatures * own->work_group,
              host->buffers[COUNTS], host->buffers[READINGS], MB_UINT(glass->temperatures));
}
