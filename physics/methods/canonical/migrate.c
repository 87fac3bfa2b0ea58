/* Converts the canonical method's arrays from a checkpoint of format 1.
 *
 * All its temperatures had the same lengths. `progress` holds the stage and the number of its
 * segments that had begun: the thermalisation, and then one for each measurement. `sums` is by
 * temperature, chain, block and moment, and `squares` by temperature, timed moment and level.
 * `unplanned` is what was left of a thermalisation in which the model adapted. */
#include "engine/base/integers.h"
#include "physics/methods/canonical/private.h"

#include <math.h>
#include <string.h>

typedef struct {
    const json_t *betas;
    size_t temperatures, blocks, levels;
    uint64_t thermalisation, measurements, stage, begun;
    const double *sums, *squares;
} format1_arrays;

/* NULL unless it has so many numbers. */
static const void *array_of(const mb_checkpoint *checkpoint, const char *name, size_t count)
{
    GBytes *bytes = g_hash_table_lookup(checkpoint->former, name);
    return bytes && g_bytes_get_size(bytes) == count * sizeof(double)
               ? g_bytes_get_data(bytes, NULL)
               : NULL;
}

static bool read_format1(const mb_canonical *self, const mb_checkpoint *checkpoint,
                         format1_arrays *old)
{
    const json_t *recorded = checkpoint->recorded;
    old->betas = json_object_get(recorded, "simulation.betas");
    old->temperatures = self->model.ladder ? self->at_once : MAX(json_array_size(old->betas), 1);
    old->thermalisation =
        mb_round_up((uint64_t)mb_int(recorded, "simulation.thermalisation"), self->interval);
    old->measurements = (uint64_t)mb_int(recorded, "simulation.measurements");
    if (old->measurements < 2 || old->measurements >> (MB_MAX_LEVELS - 1))
        return false;
    old->levels = mb_binning_levels(old->measurements);
    for (old->blocks = 2; old->blocks < self->parts && 2 * old->blocks <= old->measurements;)
        old->blocks *= 2;
    old->sums =
        array_of(checkpoint, "sums",
                 old->temperatures * self->model.chains * old->blocks * self->model.moments);
    old->squares =
        array_of(checkpoint, "squares", old->temperatures * MB_TIMED_MOMENTS * old->levels);
    const uint64_t *progress = array_of(checkpoint, "progress", 2);
    if (!progress || !old->sums || !old->squares)
        return false;
    old->stage = progress[0];
    old->begun = progress[1];
    return old->stage <= old->temperatures / self->at_once && old->begun <= old->measurements + 1;
}

static void fill_row(const mb_canonical *self, const format1_arrays *old, size_t temperature,
                     uint64_t taken)
{
    mb_row *row = mb_row_at(self, temperature);
    row->thermalised = old->thermalisation;
    row->taken = taken;
    row->block_length = mb_divide_up(old->measurements, old->blocks);
    for (uint64_t first = 0; first < taken; row->used++) {
        uint64_t end = mb_divide_up((row->used + 1) * old->measurements, old->blocks);
        row->lengths[row->used] = MIN(end, taken) - first;
        first = end;
    }
    const size_t count = old->blocks * self->model.moments;
    for (size_t chain = 0; chain < self->model.chains; chain++)
        memcpy(mb_block_sums(self, temperature, chain, 0),
               old->sums + (temperature * self->model.chains + chain) * count,
               count * sizeof(double));
    for (size_t i = 0; i < MB_TIMED_MOMENTS; i++) {
        const double *squares = old->squares + (temperature * MB_TIMED_MOMENTS + i) * old->levels;
        mb_row_note_time(row, i, mb_binning_tau(squares, taken, self->model.chains), self->interval,
                         (mb_tau){NAN, NAN, 0});
    }
    if (taken < old->measurements)
        return;
    row->phases = mb_separate_phases(self, temperature);
    mb_row_judge(self, temperature, self->interval, row->thermalised);
}

static mb_canonical_progress progress_of(const mb_canonical *self, const mb_checkpoint *checkpoint,
                                         const format1_arrays *old)
{
    const uint64_t stages = old->temperatures / self->at_once;
    mb_canonical_progress at = {.stage = MIN(old->stage, stages - 1), .closed = old->stage};
    const uint64_t *unplanned = array_of(checkpoint, "unplanned", 1);
    if (old->stage < stages && old->begun <= 1) {
        const bool adapting = unplanned && self->model.adapt;
        at.activity = adapting ? MB_ADAPTING : MB_SETTLING;
        at.length = old->thermalisation;
        at.planned = at.spacing = adapting ? self->interval : at.length;
        at.elapsed = at.done = adapting ? at.length - *unplanned - at.planned : 0;
        return at;
    }
    at.activity = MB_PRODUCTION;
    at.length = old->measurements;
    at.spacing = self->interval;
    at.planned = old->stage < stages ? self->interval : 0;
    at.elapsed = old->thermalisation + mb_row_at(self, at.stage)->taken * self->interval;
    return at;
}

bool mb_canonical_migrate(mb_canonical *self, const mb_checkpoint *checkpoint, mb_error *error)
{
    format1_arrays old = {0};
    if (!read_format1(self, checkpoint, &old))
        return mb_refuse(error, "the checkpoint's arrays do not fit this run");
    if (self->model.ladder &&
        !json_equal(old.betas, json_object_get(checkpoint->identity, "simulation.betas")))
        return mb_refuse(error, MB_OTHER_LADDER);
    g_array_set_size(self->rows, (guint)old.temperatures);
    g_array_set_size(self->sums, (guint)(old.temperatures * mb_row_sums(self)));
    for (size_t t = 0; t < old.temperatures; t++) {
        const size_t stage = t / self->at_once;
        if (!self->model.ladder)
            mb_row_at(self, t)->beta = json_array_size(old.betas)
                                           ? json_number_value(json_array_get(old.betas, t))
                                           : mb_real(checkpoint->recorded, "problem.beta");
        if (stage < old.stage || (stage == old.stage && old.begun > 2))
            fill_row(self, &old, t, stage < old.stage ? old.measurements : old.begun - 2);
        else if (stage == old.stage && old.begun == 2)
            mb_row_at(self, t)->thermalised = old.thermalisation;
    }
    *self->progress = progress_of(self, checkpoint, &old);
    if (self->model.migrate_shared)
        self->model.migrate_shared(&self->model, mb_row_at(self, self->progress->stage)->beta);
    return true;
}
