/* The host's side of the multicanonical walkers on a device: buffers and launches. */
#include "kernels/families/muca/workload.h"

#include <string.h>

enum { BINS = MB_WALK_OWN_BUFFERS, TABLE, TOTALS };

/* The last row of the image is filled up with zeros. */
static void pack_image(const mb_host *host, const mb_transfer *table)
{
    memcpy(table->packed, table->field, mb_walk_of(host->problem)->entries * sizeof(uint32_t));
}

/* Adds the device's totals to the tally, less the steps of padding lanes. */
static void add_totals(const mb_host *host, const mb_transfer *totals)
{
    const mb_walk *walk = host->problem->values;
    const mb_walk_layout *layout = host->values;
    const size_t groups = mb_walk_groups(walk, host->problem->walkers);
    const uint32_t *words = totals->packed;
    uint64_t *sums = totals->field;
    for (size_t i = 0; i < groups * walk->bins * walk->columns; i++)
        sums[i] += words[2 * i] | (uint64_t)words[2 * i + 1] << 32;

    uint64_t counted = layout->padded_walkers;
    if (walk->group_size)
        counted = MIN(counted, groups * walk->group_size);
    /* They sit in the last group, and count in the last column of their bin. */
    size_t row = (groups - 1) * walk->bins + mb_walk_parked(walk);
    sums[(row + 1) * walk->columns - 1] -= (counted - host->problem->walkers) * host->tallied;
}

mb_buffers mb_walk_buffers(const mb_variant *variant)
{
    const mb_walk_variant *own = variant->values;
    const mb_buffer_row plain = {MB_HOLDS(MB_WALK_TABLE)};
    const mb_buffer_row image = {
        MB_HOLDS(MB_WALK_TABLE), .pack = pack_image,
        .layout = "the table, row by row, and then zeros",
        .image = {MB_WALK_IMAGE_WIDTH, own->image_height, own->image_channels}};
    mb_buffers all = mb_walk_lattice_buffers(variant, MB_WALK_SPINS);
    /* Padding lanes are parked where nothing moves them. */
    all.rows[BINS] = (mb_buffer_row){MB_HOLDS(MB_WALK_BIN),
                                     .fill = (uint32_t)mb_walk_parked(mb_walk_of(variant->problem)),
                                     .bytes = own->layout.padded_walkers * sizeof(uint32_t)};
    all.rows[TABLE] = own->weights.image2d ? image : plain;
    all.rows[TOTALS] =
        (mb_buffer_row){MB_HOLDS(MB_WALK_TALLY), .pack = add_totals, .bytes = own->totals_bytes,
                        .layout = "two uints, low then high, per group, bin and move. Ignore the "
                                  "unreachable bin, in which padding walkers count"};
    return all;
}

void mb_walk_launch(mb_host *host, uint64_t steps)
{
    const mb_walk_stream *stream = mb_data(host->shared, MB_WALK_STREAM);
    const mb_argument *buffers = host->buffers;
    while (steps > 0) {
        const uint64_t taken = MIN(steps, mb_stream_room(host->step));
        const mb_block counter = mb_stream_counter(stream->seed, stream->epoch, host->step);
        const uint64_t begin = host->step % 4;
        MB_LAUNCH(
            host, host->plan->kernel, host->plan->global, buffers[MB_WALK_CELLS], buffers[BINS],
            buffers[TABLE], buffers[TOTALS], MB_FIRST_WALKER(host),
            MB_WALK_STEP_RANGE(counter, begin, taken),
            mb_meaning(MB_VALUE(stream->float_sites), "1 rounds the site as cudamuca does = 0"));
        host->step += taken;
        steps -= taken;
    }
}
