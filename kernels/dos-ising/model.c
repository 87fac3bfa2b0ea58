/* What follows from the problem alone: sizes, limits, the fields of the state, and their audit. */
#include "kernels/dos-ising/model.h"

#include <inttypes.h>
#include <string.h>

enum { CELL_BITS = 32 };

/* A sheet's parity must not depend on its fold, so each fold has an even number of sheets. */
static size_t most_folds(size_t L)
{
    size_t folds = MAX(CELL_BITS / (L / 2), 1);
    while (folds > 1 && L % (2 * folds) != 0)
        folds--;
    return folds;
}

void mb_dos_derive(mb_problem *problem)
{
    mb_dos_model *model = problem->values;
    const unsigned dimensions = *(const unsigned *)problem->workload->model;
    model->lattice = mb_lattice_of(dimensions, model->L);
    const size_t sites = model->lattice.sites;
    model->bins = dimensions * sites / 2 + 1;
    model->moves = 2 * dimensions + 1;
    model->order_bits = g_bit_storage(sites / 2 - 1);
    model->folds = most_folds(model->L);
    model->sheets = model->L / model->folds;
    model->row_cells = mb_divide_up(model->L / 2, CELL_BITS);
    model->cells = model->row_cells * (sites / model->L / model->folds);
    problem->work = MB_DOS_PASSES * sites / 2;
}

bool mb_dos_check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_dos_model *model = problem->values;
    const uint64_t words = MB_DOS_PLANES * model->cells;
    return mb_checkerboard_check(model->L, error) && mb_stream_check(model->rounds, error) &&
           mb_lattices_fit(problem->walkers, words, words * sizeof(uint32_t), device, error);
}

mb_fields mb_dos_fields(const mb_problem *problem)
{
    const mb_dos_model *model = problem->values;
    const size_t words = MB_DOS_PLANES * model->cells;
    return (mb_fields){
        {[MB_DOS_LATTICE] = {MB_FIELD("lattice", MB_LATTICE, uint32_t, words)},
         [MB_DOS_RUNG] = {MB_FIELD("rung", MB_SUMMARY, uint32_t, 1)},
         [MB_DOS_BIN] = {MB_FIELD("bin", MB_SUMMARY, uint32_t, 1)},
         [MB_DOS_MOVES] = {MB_FIELD("moves", MB_TALLY, uint64_t, model->bins * model->moves),
                           .group = model->group_size},
         [MB_DOS_ORDER] = {MB_FIELD("order", MB_TALLY, uint64_t, model->bins * MB_DOS_POWERS),
                           .group = model->group_size}}};
}

static bool adds_up(const mb_field *tally, size_t stride, uint64_t expected, mb_error *error)
{
    const uint64_t *counts = tally->data;
    uint64_t sum = 0;
    for (size_t i = 0; i < tally->count; i += stride)
        sum += counts[i];
    return sum == expected || mb_fail(error, "the tally %s adds up to %" PRIu64 ", not %" PRIu64,
                                      tally->name, sum, expected);
}

bool mb_dos_audit(const mb_problem *problem, const mb_state *state, uint64_t steps, mb_error *error)
{
    const uint64_t all_steps = steps * state->walkers;
    return adds_up(&state->fields[MB_DOS_MOVES], 1, all_steps * problem->work, error) &&
           adds_up(&state->fields[MB_DOS_ORDER], MB_DOS_POWERS, all_steps, error);
}

mb_dos_place mb_dos_place_of(const mb_dos_model *model, size_t site)
{
    const size_t x = site % model->L / 2;
    const size_t row = site / model->L;
    const size_t fold_rows = model->cells / model->row_cells;
    return (mb_dos_place){row % fold_rows * model->row_cells + x / CELL_BITS,
                          (unsigned)(x % CELL_BITS * model->folds + row / fold_rows)};
}

uint32_t *mb_dos_planes(const mb_dos_model *model, const mb_state *state, size_t index)
{
    return (uint32_t *)mb_data(state, MB_DOS_LATTICE) + index * MB_DOS_PLANES * model->cells;
}

void mb_dos_order_lattices(const mb_problem *problem, mb_state *state)
{
    const mb_dos_model *model = problem->values;
    const uint32_t *rungs = mb_data(state, MB_DOS_RUNG);
    const size_t plane_bytes = model->cells * sizeof(uint32_t);
    g_autofree uint32_t *all_up = g_malloc0(plane_bytes);
    for (size_t site = 0; site < model->lattice.sites; site += 2) {
        const mb_dos_place place = mb_dos_place_of(model, site);
        all_up[place.cell] |= 1U << place.bit;
    }
    for (size_t index = 0; index < state->walkers; index++) {
        uint32_t *planes = mb_dos_planes(model, state, index);
        const bool negative = rungs[index] > 1U << (MB_DOS_DIGITS - 1);
        memset(planes, 0, 2 * plane_bytes);
        memset(planes + MB_DOS_LOW_DEMONS * model->cells, negative ? 0xFF : 0, 2 * plane_bytes);
        memcpy(planes, all_up, plane_bytes);
        if (!negative)
            memcpy(planes + model->cells, all_up, plane_bytes);
    }
}
