/* The host's side of the Heisenberg lattices on a device: buffers, packing and launches. */
#include "kernels/heisenberg2d/model.h"

enum { SPINS, SUMS, SWEEP_COUNTS, RELAX_COUNTS };

static void copy_real(const mb_transfer *transfer, bool wide, double *plain, size_t offset)
{
    void *packed = transfer->packed;
    if (!transfer->to_device)
        *plain = wide ? ((double *)packed)[offset] : ((float *)packed)[offset];
    else if (wide)
        ((double *)packed)[offset] = *plain;
    else
        ((float *)packed)[offset] = (float)*plain;
}

/* A unit is one lattice. */
static void pack_spins(const mb_host *host, const mb_transfer *transfer)
{
    const mb_heisenberg *model = host->problem->values;
    const mb_spin_strides *strides = &((const mb_heisenberg_variant *)host->values)->strides;
    const bool wide = model->precision.kind == MB_DOUBLE;
    double *plain = (double *)transfer->field + 3 * model->sites * transfer->first;
    for (size_t w = 0; w < transfer->count; w++) {
        for (size_t y = 0; y < model->L; y++) {
            size_t start = w * strides->walker + y * strides->row;
            for (size_t x = 0; x < model->L; x++) {
                size_t shift = (strides->interleaved ? x : x + y) % 2;
                size_t offset = start + shift * strides->colour + x / 2 * strides->column;
                for (size_t a = 0; a < 3; a++)
                    copy_real(transfer, wide, plain++, offset + a * strides->axis);
            }
        }
    }
}

static void add_up_parts(const mb_host *host, const mb_transfer *transfer)
{
    const mb_heisenberg *model = host->problem->values;
    const int64_t *parts = transfer->packed;
    int64_t *sums = transfer->field;
    for (size_t w = 0; w < host->problem->walkers; w++) {
        for (size_t k = 0; k < MB_SUMS; k++) {
            int64_t total = 0;
            for (size_t part = 0; part < model->parts; part++)
                total += parts[(w * model->parts + part) * MB_SUMS + k];
            sums[w * MB_SUMS + k] = total;
        }
    }
}

/* The work-groups of `measure` and of `relax`. */
static size_t all_parts(const mb_problem *problem)
{
    return problem->walkers * ((const mb_heisenberg *)problem->values)->parts;
}

mb_buffers mb_heisenberg_buffers(const mb_variant *variant)
{
    const mb_problem *problem = variant->problem;
    const mb_heisenberg *model = problem->values;
    const mb_heisenberg_variant *own = variant->values;
    const size_t lattice = own->strides.walker * model->precision.bytes;
    return (mb_buffers){{
        [SPINS] = {problem->walkers * lattice, MB_HOLDS(MB_HEISENBERG_SPINS), .pack = pack_spins,
                   .layout = "reals. Component a of the spin at x, y is at walker * WALKER_STRIDE "
                             "+ y * ROW_STRIDE + x / 2 * COLUMN_STRIDE + c * COLOUR_STRIDE + a * "
                             "AXIS_STRIDE, where c is (x + y) % 2, or x % 2 for triples",
                   .unit = lattice},
        [SUMS] = {all_parts(problem) * MB_SUMS * sizeof(int64_t), MB_HOLDS(MB_HEISENBERG_SUMS),
                  .output = true, .pack = add_up_parts,
                  .layout = "PARTS sets of sums per walker, as longs, which add up to its own"},
        [SWEEP_COUNTS] = {MB_LOOP_COUNTS(MB_HEISENBERG_PASSES, mb_plan_groups(&variant->plan))},
        [RELAX_COUNTS] = {MB_LOOP_COUNTS(MB_HEISENBERG_PASSES, all_parts(problem))},
    }};
}

void mb_heisenberg_measure(mb_host *host)
{
    MB_LAUNCH(host, "measure", all_parts(host->problem) * host->plan->local, host->buffers[SPINS],
              host->buffers[SUMS]);
}

static void sweep(const mb_host *host, const mb_heisenberg *model)
{
    const mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, model->seed, host->step, 0);
    const double beta = *mb_heisenberg_beta(host->shared);
    const double narrowness = mb_heisenberg_narrowness(beta);
    for (uint32_t phase = 0; phase < 2; phase++)
        MB_LAUNCH(
            host, "sweep", host->plan->global, host->buffers[SPINS], host->buffers[SWEEP_COUNTS],
            MB_FIRST_WALKER(host), MB_SWEEP_COUNTER(counter), MB_VALUE(phase),
            mb_meaning(MB_REAL_VALUE(model->precision, beta / G_LN2), "beta / ln 2"),
            mb_meaning(MB_REAL_VALUE(model->precision, narrowness), "beta / sqrt(1 + 1.5 beta)"));
}

static void relax(const mb_host *host, uint32_t colour, uint32_t passes)
{
    MB_LAUNCH(host, "relax", all_parts(host->problem) * host->plan->local, host->buffers[SPINS],
              host->buffers[RELAX_COUNTS], MB_VALUE(colour), MB_VALUE(passes));
}

static void step(const mb_host *host, const mb_heisenberg *model)
{
    const mb_heisenberg_step kind =
        mb_heisenberg_step_at(model, mb_heisenberg_schedule_of(host->shared), host->step);
    if (kind == MB_OVER_RELAXATION_STEP) {
        for (uint32_t half = 0; half < 2 * model->hits; half++)
            relax(host, half % 2, model->passes / (2 * model->hits));
    } else {
        sweep(host, model);
    }
    if (kind == MB_METROPOLIS_AND_REFLECTION)
        relax(host, 1, 0);
}

void mb_heisenberg_launch(mb_host *host, uint64_t steps)
{
    const mb_heisenberg *model = host->problem->values;
    for (uint64_t i = 0; i < steps; i++) {
        step(host, model);
        if (++host->step % model->measure_every == 0)
            mb_host_measure(host);
    }
}
