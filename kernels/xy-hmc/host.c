/* The host's side of the XY lattices on a device: buffers, packing and launches. */
#include "kernels/xy-hmc/model.h"

#include <math.h>

/* No kernel reads and writes the same image, so a trajectory goes back and forth between two more
 * copies of the angles. Resident variants have neither these, nor momenta, nor ends. */
enum { ANGLES, FIRST_COPY, SECOND_COPY, MOMENTA, ENDS, OUTCOMES, SUMS, COUNTS };

/* Launch a kernel with `parts` work-groups for each pack. */
#define LAUNCH(host, name, parts, ...) \
  MB_LAUNCH(host, name, variant_of(host)->packs *(parts) * (host)->plan->local, __VA_ARGS__)

static const mb_xy_variant *variant_of(const mb_host *host)
{
    return host->values;
}

static void copy_angle(const mb_transfer *transfer, bool wide, uint64_t *plain, size_t at)
{
    void *packs = transfer->packed;
    if (!transfer->to_device)
        *plain = wide ? ((uint64_t *)packs)[at] : (uint64_t)((uint32_t *)packs)[at] << 32;
    else if (wide)
        ((uint64_t *)packs)[at] = *plain;
    else
        ((uint32_t *)packs)[at] = (uint32_t)(*plain >> 32);
}

/* A unit is one pack. */
static void pack_angles(const mb_host *host, const mb_transfer *transfer)
{
    const mb_xy *model = host->problem->values;
    const mb_xy_variant *own = host->values;
    const bool wide = model->precision.kind == MB_DOUBLE;
    const size_t first = transfer->first * own->width;
    const size_t walkers = MIN(transfer->count * own->width, host->problem->walkers - first);
    uint64_t *plain = (uint64_t *)transfer->field + first * model->sites;
    for (size_t w = 0; w < walkers; w++) {
        const size_t start = w / own->width * own->cells * own->lanes;
        for (size_t lane = w % own->width; lane < own->lanes; lane += own->width)
            for (size_t cell = 0; cell < own->cells; cell++)
                copy_angle(transfer, wide, plain++, start + cell * own->lanes + lane);
    }
}

/* A load fills every copy, as a new image may hold what another variant left, which could pass a
 * check. */
static void relay_angles(mb_host *host, const mb_transfer *transfer)
{
    const size_t parts = variant_of(host)->parts;
    if (!transfer->to_device)
        LAUNCH(host, "from_image", parts, host->buffers[ANGLES], host->buffers[MOMENTA]);
    for (size_t copy = ANGLES; transfer->to_device && copy <= SECOND_COPY; copy++)
        LAUNCH(host, "to_image", parts, host->buffers[MOMENTA], host->buffers[copy]);
}

/* Each walker's `count` totals, from vectors by pack, part and total. */
static void gather(const mb_host *host, const mb_transfer *transfer, size_t parts, size_t count)
{
    const mb_xy_variant *own = host->values;
    const uint64_t *found = transfer->packed;
    int64_t *totals = transfer->field;
    for (size_t w = 0; w < host->problem->walkers; w++) {
        for (size_t k = 0; k < count; k++) {
            uint64_t total = 0;
            for (size_t part = 0; part < parts; part++) {
                size_t vector = (w / own->width * parts + part) * count + k;
                total += found[vector * own->lanes + w % own->width];
            }
            totals[w * count + k] = (int64_t)total;
        }
    }
}

static void gather_sums(const mb_host *host, const mb_transfer *transfer)
{
    gather(host, transfer, variant_of(host)->parts, MB_XY_SUMS);
}

static void gather_outcomes(const mb_host *host, const mb_transfer *transfer)
{
    gather(host, transfer, 1, MB_XY_OUTCOMES);
    for (size_t w = 0; w < host->problem->walkers; w++) {
        int64_t *outcome = mb_xy_outcome(transfer->state, w);
        outcome[MB_XY_MOVED] = outcome[MB_XY_MOVED] != 0;
    }
}

/* Each pack has one count. */
static void add_counts(const mb_host *host, const mb_transfer *transfer)
{
    const uint64_t *counts = transfer->packed;
    for (size_t w = 0; w < host->problem->walkers; w++)
        *(uint64_t *)transfer->field += counts[w / variant_of(host)->width];
}

mb_buffers mb_xy_buffers(const mb_variant *variant)
{
    const mb_xy_variant *own = variant->values;
    const size_t lattices = own->packs * own->bytes;
    const size_t totals = own->packs * own->lanes * sizeof(int64_t);
    const mb_buffer_row copy = {lattices, .image = {own->image_width, own->image_height, 0}};
    mb_buffers table = {{
        [ANGLES] =
            {lattices, MB_HOLDS(MB_XY_ANGLES_FIELD), .pack = pack_angles,
             .layout =
                 "unsigned fractions of a turn, as wide as a real, by pack and cell, in vectors of "
                 "LANES. The lanes are walkers, or else bands of one lattice's rows",
             .unit = own->bytes},
        [OUTCOMES] = {totals * MB_XY_OUTCOMES, MB_HOLDS(MB_XY_OUTCOME_FIELD), .output = true,
                      .pack = gather_outcomes,
                      .layout = "vectors of LANES longs, by pack and outcome"},
        [SUMS] = {totals * own->parts * MB_XY_SUMS, MB_HOLDS(MB_XY_SUMS_FIELD), .output = true,
                  .pack = gather_sums,
                  .layout = "vectors of LANES longs, by pack, part and sum. Add up the parts"},
        [COUNTS] = {own->packs * sizeof(uint64_t), MB_HOLDS(MB_XY_TRAJECTORIES_FIELD),
                    .pack = add_counts,
                    .layout = "a ulong per pack, which counts its trajectories"},
    }};
    if (!own->fusion.resident) {
        table.rows[FIRST_COPY] = table.rows[SECOND_COPY] = copy;
        table.rows[MOMENTA].bytes = lattices;
        table.rows[ENDS].bytes = totals * own->parts * MB_XY_ENDS;
    }
    /* An image's angles pass through the momenta, which mean nothing between trajectories. */
    if (own->storage.image) {
        table.rows[MOMENTA] = table.rows[ANGLES];
        table.rows[MOMENTA].relay = relay_angles;
        table.rows[ANGLES] = copy;
    }
    return table;
}

#define REAL(host, number) \
  MB_REAL_VALUE(((const mb_xy *)(host)->problem->values)->precision, number)

/* What kick_of and drift_of give for a whole leap. */
#define KICK                           \
  "beta * size * 2^(B - " G_STRINGIFY( \
      MB_XY_MOMENTUM_BITS) "), with this step's leapfrog step size and reals of B bits"
#define DRIFT                                                               \
  "size / (2 pi) * 2^(" G_STRINGIFY(MB_XY_MOMENTUM_BITS) " - " G_STRINGIFY( \
      MB_XY_DRIFT_BITS) "), with this step's leapfrog step size"

/* The arguments by which a trajectory is accepted or rejected. */
#define VERDICT(host, counter, beta, min_margins, turn)                      \
  (host)->buffers[OUTCOMES], (host)->buffers[COUNTS], MB_FIRST_WALKER(host), \
      MB_SWEEP_COUNTER(counter), mb_meaning(REAL(host, beta), "beta"),       \
      mb_meaning(MB_VALUE(min_margins), "zeros, for the Metropolis rule"),   \
      mb_meaning(MB_VALUE(turn), "it has no effect under that rule = step % 3")

/* From a force to a momentum's word, for a leap of this time. */
static double kick_of(const mb_host *host, double time)
{
    const mb_xy *model = host->problem->values;
    int bits = 8 * (int)model->precision.bytes;
    return ldexp(time * mb_xy_motion_of(host->shared)->beta, bits - MB_XY_MOMENTUM_BITS);
}

/* From a momentum's word to an angle's. */
static double drift_of(double time)
{
    return ldexp(time / (2 * G_PI), MB_XY_MOMENTUM_BITS - MB_XY_DRIFT_BITS);
}

static unsigned unused_copy(unsigned busy)
{
    return busy == FIRST_COPY ? SECOND_COPY : FIRST_COPY;
}

/* Returns the copy in which the trajectory ends. */
static unsigned integrate(const mb_host *host, unsigned leaps, unsigned from, double size)
{
    const mb_xy_variant *own = host->values;
    const mb_argument *buffers = host->buffers;
    for (unsigned leap = 0; leap <= leaps; leap++) {
        const unsigned to = unused_copy(from);
        const double kick = kick_of(host, leap == 0 || leap == leaps ? size / 2 : size);
        const double drift = drift_of(leap < leaps ? size : 0);
        LAUNCH(host, "leap", own->parts, buffers[from], buffers[to], buffers[MOMENTA],
               mb_meaning(REAL(host, kick), leap == 0 || leap == leaps ? "half of " KICK : KICK),
               leap < leaps ? mb_meaning(REAL(host, drift), DRIFT) : REAL(host, drift));
        if (leap < leaps && !own->fusion.fused)
            LAUNCH(host, "coast", own->parts, buffers[from], buffers[to], buffers[MOMENTA],
                   mb_meaning(REAL(host, drift), DRIFT));
        from = leap < leaps ? to : from;
    }
    return from;
}

/* Make each walker's angles those that its verdict has chosen. */
static void settle(mb_host *host, unsigned end)
{
    mb_argument *buffers = host->buffers;
    const mb_argument settled = buffers[unused_copy(end)];
    LAUNCH(host, "settle", variant_of(host)->parts, buffers[ANGLES], buffers[end], settled,
           buffers[OUTCOMES]);
    buffers[unused_copy(end)] = buffers[ANGLES];
    buffers[ANGLES] = settled;
}

static void trajectory(mb_host *host, bool and_back)
{
    const mb_xy *model = host->problem->values;
    const mb_xy_variant *own = host->values;
    const mb_argument *buffers = host->buffers;
    const mb_xy_motion *motion = mb_xy_motion_of(host->shared);
    const mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, model->seed, host->step, 0);
    const double size = mb_xy_jittered(model, motion, host->step);
    const int64_t min_margins[] = {mb_xy_min_margin(motion, false), mb_xy_min_margin(motion, true)};
    const uint32_t turn = (uint32_t)(host->step++ % 3);
    if (own->fusion.resident) {
        LAUNCH(host, "trajectory", 1, buffers[ANGLES], MB_UINT(model->leaps),
               mb_meaning(REAL(host, kick_of(host, size)), KICK),
               mb_meaning(REAL(host, drift_of(size)), DRIFT),
               VERDICT(host, counter, motion->beta, min_margins, turn));
        return;
    }
    LAUNCH(host, "begin", own->parts, buffers[ANGLES], buffers[MOMENTA], buffers[ENDS],
           MB_FIRST_WALKER(host), MB_SWEEP_COUNTER(counter));
    unsigned end = integrate(host, model->leaps, ANGLES, size);
    if (and_back)
        end = integrate(host, model->leaps, end, -size);
    LAUNCH(host, "finish", own->parts, buffers[end], buffers[MOMENTA], buffers[ENDS]);
    LAUNCH(host, "decide", 1, buffers[ENDS],
           VERDICT(host, counter, motion->beta, min_margins, turn));
    settle(host, end);
}

void mb_xy_there_and_back(mb_host *host)
{
    g_assert(!variant_of(host)->fusion.resident);
    trajectory(host, true);
}

void mb_xy_launch_measure(mb_host *host)
{
    LAUNCH(host, "measure", variant_of(host)->parts, host->buffers[ANGLES], host->buffers[SUMS]);
}

void mb_xy_launch(mb_host *host, uint64_t steps)
{
    const mb_xy *model = host->problem->values;
    for (uint64_t i = 0; i < steps; i++) {
        trajectory(host, false);
        if (host->step % model->measure_every == 0)
            mb_host_measure(host);
    }
}
