/* The device's buffers, and the launch. The tables of counts have a spare last row, for lanes that
 * hold no walker. */
#include "kernels/dos-ising/model.h"

/* Turn a row of counts into the sites with each number of unlike neighbours, and add their moves.
 */
static void add_moves(const mb_dos_model *model, size_t bin, const uint64_t *row, uint64_t *moves)
{
    const bool cubic = model->lattice.dimensions == 3;
    const uint64_t ones =
        2 * bin * row[MB_DOS_VISITS] - 2 * row[MB_DOS_TWOS] - 4 * row[MB_DOS_FOURS];
    uint64_t sites[7] = {[3] = row[MB_DOS_ONES_AND_TWOS],
                         [5] = cubic ? row[MB_DOS_ONES_AND_FOURS] : 0,
                         [6] = cubic ? row[MB_DOS_TWOS_AND_FOURS] : 0};
    sites[4] = row[MB_DOS_FOURS] - sites[5] - sites[6];
    sites[2] = row[MB_DOS_TWOS] - sites[3] - sites[6];
    sites[1] = ones - sites[3] - sites[5];
    sites[0] =
        row[MB_DOS_VISITS] * (model->lattice.sites / 2) - ones - sites[2] - sites[4] - sites[6];
    for (size_t unlike = 0; unlike < model->moves; unlike++)
        moves[model->moves - 1 - unlike] += sites[unlike];
}

/* A unit of the transfer is a table. */
static void add_counts(const mb_host *host, const mb_transfer *transfer)
{
    const mb_dos_model *model = host->problem->values;
    const mb_dos_variant *own = host->values;
    const uint64_t *row = transfer->packed;
    for (size_t table = transfer->first; table < transfer->first + transfer->count; table++) {
        uint64_t *moves =
            (uint64_t *)transfer->field + table / own->tables * model->bins * model->moves;
        for (size_t bin = 0; bin <= model->bins; bin++, row += own->columns)
            if (bin < model->bins && row[MB_DOS_VISITS])
                add_moves(model, bin, row, moves + bin * model->moves);
    }
}

static void add_powers(const mb_host *host, const mb_transfer *transfer)
{
    const mb_dos_model *model = host->problem->values;
    const mb_dos_variant *own = host->values;
    const size_t count = model->bins * MB_DOS_POWERS;
    for (size_t i = 0; i < transfer->count; i++) {
        const uint64_t *powers = (const uint64_t *)transfer->packed + i * (count + MB_DOS_POWERS);
        uint64_t *sums = (uint64_t *)transfer->field + (transfer->first + i) / own->tables * count;
        for (size_t j = 0; j < count; j++)
            sums[j] += powers[j];
    }
}

mb_buffers mb_dos_buffers(const mb_variant *variant)
{
    const mb_dos_model *model = variant->problem->values;
    const mb_dos_variant *own = variant->values;
    const size_t tables = own->groups * own->tables;
    const size_t counts = (model->bins + 1) * own->columns * sizeof(uint64_t);
    const size_t powers = (model->bins + 1) * MB_DOS_POWERS * sizeof(uint64_t);
    return (mb_buffers){
        {[MB_DOS_LATTICE] = {MB_HOLDS(MB_DOS_LATTICE)},
         [MB_DOS_RUNG] = {MB_HOLDS(MB_DOS_RUNG)},
         [MB_DOS_BIN] = {MB_HOLDS(MB_DOS_BIN)},
         [MB_DOS_MOVES] = {MB_HOLDS(MB_DOS_MOVES), .bytes = tables * counts, .unit = counts,
                           .pack = add_counts,
                           .layout = "tables of ulongs, by group, with a row of COLUMNS sums per "
                                     "bin and a spare row. Add up a group's tables"},
         [MB_DOS_ORDER] = {
             MB_HOLDS(MB_DOS_ORDER), .bytes = tables * powers, .unit = powers, .pack = add_powers,
             .layout =
                 "the same tables, with the sums of powers of the magnetisation in each row"}}};
}

void mb_dos_launch(mb_host *host, uint64_t steps)
{
    const mb_dos_model *model = host->problem->values;
    const mb_dos_variant *own = host->values;
    const mb_argument *buffers = host->buffers;
    MB_LAUNCH(host, host->plan->kernel, host->plan->global, buffers[MB_DOS_LATTICE],
              buffers[MB_DOS_RUNG], buffers[MB_DOS_BIN], buffers[MB_DOS_MOVES],
              buffers[MB_DOS_ORDER], MB_UINT(host->problem->walkers), MB_UINT(own->group_size),
              MB_UINT(own->parts), MB_FIRST_WALKER(host), MB_SEED(model->seed), MB_STEP(host),
              MB_STEP_COUNT(steps));
}
