/* The host's side of the Wang-Landau walkers on a device: buffers and launches. Padding lanes walk
 * like any other, in tables that nobody reads. */
#include "kernels/wang-landau/model.h"

enum { PLACES = MB_WALK_OWN_BUFFERS, LN_G, DEPOSIT_TOTALS };

/* As in kernel.cl. */
typedef struct {
    uint64_t deposits, sum_at_launch;
} deposit_total;

static void add_deposits(const mb_host *host, const mb_transfer *transfer)
{
    const deposit_total *totals = transfer->packed;
    uint64_t *sum = transfer->field;
    for (uint64_t w = 0; w < host->problem->walkers; w++)
        *sum += totals[w].deposits;
}

mb_buffers mb_wl_buffers(const mb_variant *variant)
{
    const mb_walk_layout *layout = variant->values;
    const size_t lanes = layout->padded_walkers;
    const size_t entries = lanes * mb_windows_of(variant->problem).width;
    mb_buffers all = mb_walk_lattice_buffers(variant, MB_WL_SPINS);
    all.rows[PLACES] = (mb_buffer_row){MB_HOLDS(MB_WL_PLACE), .bytes = lanes * sizeof(uint32_t)};
    all.rows[LN_G] = (mb_buffer_row){MB_HOLDS(MB_WL_LN_G), .bytes = entries * sizeof(uint32_t)};
    all.rows[DEPOSIT_TOTALS] =
        (mb_buffer_row){MB_HOLDS(MB_WL_DEPOSITS), .pack = add_deposits,
                        .layout = "two ulongs per walker, of which the first sums its deposits",
                        .bytes = lanes * sizeof(deposit_total)};
    return all;
}

void mb_wl_launch(mb_host *host, uint64_t steps)
{
    const mb_wl_rule *rule = mb_data(host->shared, MB_WL_RULE);
    const mb_argument *buffers = host->buffers;
    /* The steps that a deposit_total can count in one launch. */
    const uint64_t countable = UINT32_MAX / MAX(rule->increment, 1);
    while (steps > 0) {
        const uint64_t taken = MIN(steps, MIN(countable, mb_stream_room(host->step)));
        const mb_block counter = mb_stream_counter(rule->seed, 0, host->step);
        const uint64_t begin = host->step % 4;
        MB_LAUNCH(host, host->plan->kernel, host->plan->global, buffers[MB_WALK_CELLS],
                  buffers[PLACES], buffers[LN_G], buffers[DEPOSIT_TOTALS], MB_FIRST_WALKER(host),
                  MB_WALK_STEP_RANGE(counter, begin, taken),
                  mb_meaning(MB_VALUE(rule->increment),
                             "ln f, in the units of ln_g. Keep it times steps below 2^32"),
                  mb_meaning(MB_VALUE(rule->shift), "those units are 2^shift times the finest"));
        host->step += taken;
        steps -= taken;
    }
}
