/* The host's side of the bit-sliced lattices on a device: buffers and launches. */
#include "kernels/families/bitsliced/workload.h"

enum { THRESHOLD_BITS = 32 };

/* SUMMARY is the latest measurement, and NEXT_SUMMARY has zeros for the one after. */
enum { LATTICES, THRESHOLD_MASKS, PASSES, SUMMARY, NEXT_SUMMARY };

/* With a byte per spin, a cell's layers are the transpose of its planes. */
static void convert_bytes(bool to_device, uint32_t *planes, unsigned count, size_t layer,
                          uint32_t *word)
{
    const uint32_t ones = 0x01010101U;
    for (unsigned p = 0; p < count; p++) {
        if (to_device)
            *word |= (planes[p] >> layer & ones) << p;
        else
            planes[p] = (planes[p] & ~(ones << layer)) | (*word >> p & ones) << layer;
    }
}

/* A unit is MB_MARGIN words, which all lie in one layer. The first unit is a margin. */
static void pack_lattices(const mb_host *host, const mb_transfer *transfer)
{
    const mb_spin_shape *shape = host->problem->values;
    const mb_spin_layout *layout = host->values;
    const bool mixed = layout->sublattices.mixed;
    for (size_t unit = MAX(transfer->first, 1); unit < transfer->first + transfer->count; unit++) {
        uint32_t *word = (uint32_t *)transfer->packed + (unit - transfer->first) * MB_MARGIN;
        const size_t layer = (unit - 1) * MB_MARGIN / (2 * layout->stride);
        const size_t first = (unit - 1) * MB_MARGIN % (2 * layout->stride);
        for (size_t at = first; at < first + MB_MARGIN; at++, word++) {
            const unsigned colour = mixed ? at % 2 : at >= layout->stride;
            const size_t cell = mixed ? at / 2 : at - colour * layout->stride;
            if (cell >= layout->cells)
                break;
            uint32_t *planes = mb_cell_planes(shape, transfer->field, cell / shape->cells, colour,
                                              cell % shape->cells);
            if (layout->packing.bytes)
                convert_bytes(transfer->to_device, planes, shape->magnet.planes, layer, word);
            else if (transfer->to_device)
                *word = planes[layer];
            else
                planes[layer] = *word;
        }
    }
}

/* Bits past the number's last are 0, and so never make it smaller than the threshold. */
static void pack_thresholds(const mb_host *host, const mb_transfer *transfer)
{
    const mb_spin_shape *shape = host->problem->values;
    const uint32_t *thresholds = transfer->field;
    uint32_t(*masks)[THRESHOLD_BITS] = transfer->packed;
    for (unsigned level = 0; level < MB_LEVELS; level++)
        for (unsigned i = 0; i < shape->bits; i++)
            masks[level][i] = -(thresholds[level] >> (shape->bits - 1 - i) & 1);
}

mb_buffers mb_spin_buffers(const mb_variant *variant)
{
    const mb_spin_shape *shape = variant->problem->values;
    const mb_spin_layout *layout = variant->values;
    return (mb_buffers){{
        [LATTICES] =
            {MB_HOLDS(MB_SPINS), .bytes = layout->words * sizeof(uint32_t), .pack = pack_lattices,
             .layout =
                 "MARGIN spare words, and then layers of 2 * stride words. Each has a word per "
                 "cell and colour: the colours are stride apart, or alternate if sublattices are "
                 "mixed. A layer is a bit plane or, if spins are bytes, every eighth site",
             .unit = sizeof(uint32_t[MB_MARGIN])},
        [THRESHOLD_MASKS] = {MB_HOLDS(MB_SPIN_THRESHOLDS), .pack = pack_thresholds,
                             .layout = "32 words per threshold, by rising energy change. Each "
                                       "is 0 or all ones, for its bits from the highest on",
                             .bytes = sizeof(uint32_t[MB_LEVELS][THRESHOLD_BITS])},
        [PASSES] = {MB_LOOP_COUNTS(MB_SPIN_COUNTER, 1)},
        [SUMMARY] = {MB_HOLDS(MB_SPIN_SUMMARY), .output = true},
        [NEXT_SUMMARY] = {.bytes =
                              variant->problem->walkers * shape->magnet.states * sizeof(uint32_t)},
    }};
}

static void launch_passes(const mb_host *host, uint32_t tile_colour, uint32_t pass, mb_argument end)
{
    const mb_spin_shape *shape = host->problem->values;
    const mb_spin_layout *layout = host->values;
    mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, mb_spin_seed(host->shared), host->step, 0);
    MB_LAUNCH(host, host->plan->kernel, host->plan->global, host->buffers[LATTICES],
              MB_UINT(layout->cells), MB_UINT(layout->stride), host->buffers[THRESHOLD_MASKS],
              host->buffers[PASSES], MB_FIRST_CELL(host, shape), MB_SWEEP_COUNTER(counter),
              MB_VALUE(tile_colour), MB_VALUE(pass), end);
}

/* Take one step, or up to `most` if whole lattices stay in local memory. Returns how many. */
static uint64_t launch_steps(const mb_host *host, uint64_t most)
{
    const mb_spin_shape *shape = host->problem->values;
    const mb_spin_layout *layout = host->values;
    const uint32_t passes = 2 * shape->hits;
    if (layout->tiles.local && layout->tile.count == 1) {
        const uint64_t period = UINT64_C(1) << 32; /* a kernel advances one word of the counter */
        uint64_t steps = MIN(most, period - host->step % period);
        launch_passes(host, 0, 0,
                      mb_meaning(MB_UINT(steps * passes), "the passes to make = steps * value"));
        return steps;
    }
    const uint32_t tile_colours = shape->hits > 1 && layout->tile.count > 1 ? 2 : 1;
    const uint32_t at_once = layout->tiles.local && tile_colours == 2 ? passes : 1;
    for (uint32_t tile_colour = 0; tile_colour < tile_colours; tile_colour++)
        for (uint32_t pass = 0; pass < passes; pass += at_once)
            launch_passes(host, tile_colour, pass, MB_UINT(pass + at_once));
    return 1;
}

void mb_spin_launch(mb_host *host, uint64_t steps)
{
    const mb_spin_shape *shape = host->problem->values;
    const uint64_t every = shape->magnet.measure_every;
    for (const uint64_t end = host->step + steps; host->step < end;) {
        host->step += launch_steps(host, MIN(end - host->step, every - host->step % every));
        if (host->step % every == 0)
            mb_host_measure(host);
    }
}

void mb_spin_measure(mb_host *host)
{
    const mb_spin_layout *layout = host->values;
    const mb_argument zeros = host->buffers[NEXT_SUMMARY];
    host->buffers[NEXT_SUMMARY] = host->buffers[SUMMARY];
    host->buffers[SUMMARY] = zeros;
    MB_LAUNCH(host, "measure", layout->measure_global, host->buffers[LATTICES],
              MB_UINT(layout->cells), MB_UINT(layout->stride), host->buffers[SUMMARY],
              host->buffers[NEXT_SUMMARY]);
}
