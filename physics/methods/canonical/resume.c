/* Resumes the canonical method from a checkpoint, with longer lengths or more temperatures. */
#include "physics/methods/canonical/private.h"

#include <inttypes.h>
#include <string.h>

static bool rows_fit(const mb_canonical *self)
{
    const mb_canonical_progress *at = self->progress;
    bool fit = self->rows->len >= self->at_once && at->stage <= self->rows->len - self->at_once &&
               self->sums->len == self->rows->len * mb_row_sums(self) &&
               at->activity <= MB_PRODUCTION && (at->planned == 0 || at->spacing > 0);
    for (size_t t = 0; t < self->rows->len; t++) {
        const mb_row *row = mb_row_at(self, t);
        fit &= row->used <= 2 * self->parts && row->phases <= MB_BOTH_PHASES &&
               row->verdict < MB_VERDICTS + self->model.reason_count;
    }
    return fit;
}

static bool keeps_steps_made(const mb_canonical *self, const mb_checkpoint *checkpoint,
                             mb_error *error)
{
    const bool changed = MB_CHANGED(checkpoint, mb_canonical_values, thermalisation);
    uint64_t taken = 0;
    uint64_t thermalised = 0;
    for (size_t t = 0; t < (self->model.ladder ? 1 : self->rows->len); t++) {
        const mb_row *row = mb_row_at(self, t);
        if (t == self->progress->stage && self->progress->activity == MB_PILOT)
            continue;
        taken = MAX(taken, row->taken);
        thermalised = MAX(thermalised, row->thermalised);
    }
    if (self->measurements < taken)
        return mb_refuse(error,
                         "simulation.measurements" MB_CAUSE "the run has taken %" PRIu64 " "
                         "already" MB_REMEDY
                         "Give at least as many, or start afresh in another folder",
                         taken);
    return !changed || self->thermalisation >= thermalised ||
           mb_refuse(error,
                     "simulation.thermalisation" MB_CAUSE "the run has made %" PRIu64
                     " steps of it already" MB_REMEDY
                     "Give at least as many, or start afresh in another folder",
                     thermalised);
}

/* Where a stored row goes among the temperatures that no other has `taken`, or past them all. */
static size_t place_of(const mb_canonical *self, size_t stored, const bool *taken)
{
    const bool in_order = !self->settings->restart;
    for (size_t t = 0; t < self->temperatures; t++)
        if (!taken[t] && self->betas[t] == mb_row_at(self, stored)->beta &&
            (!in_order || t == stored))
            return t;
    return self->temperatures;
}

static bool refuse_temperatures(const mb_canonical *self, double beta, mb_error *error)
{
    const char *remedy = self->settings->restart
                             ? "Keep it in the list"
                             : "With restart: false, add temperatures only at the end of the list";
    return mb_refuse(error,
                     "simulation.betas" MB_CAUSE "the run has begun at beta = %.10g, which has "
                     "lost its place" MB_REMEDY "%s, or start afresh in another folder",
                     beta, remedy);
}

/* Put the stored rows in the order of the settings, with empty ones for new temperatures.
 * `places` receives where each has gone, or a place past them all. */
static bool arrange_rows(const mb_canonical *self, size_t *places, mb_error *error)
{
    const size_t count = mb_row_sums(self);
    mb_canonical_progress *at = self->progress;
    g_autofree bool *taken = g_new0(bool, self->temperatures);
    g_autofree mb_row *rows = g_new0(mb_row, self->temperatures);
    g_autofree double *sums = g_new0(double, (self->temperatures * count));
    size_t stage = 0;
    for (size_t stored = 0; stored < self->rows->len; stored++) {
        const mb_row *row = mb_row_at(self, stored);
        places[stored] = self->temperatures;
        if (row->taken == 0 && stored != at->stage)
            continue;
        const size_t t = place_of(self, stored, taken);
        if (t == self->temperatures)
            return refuse_temperatures(self, row->beta, error);
        taken[t] = true;
        places[stored] = t;
        rows[t] = *row;
        memcpy(sums + t * count, mb_block_sums(self, stored, 0, 0), count * sizeof *sums);
        stage = stored == at->stage ? t : stage;
    }
    for (size_t t = 0; t < self->temperatures; t++)
        rows[t].beta = self->betas[t];
    at->stage = stage;
    g_array_append_vals(g_array_set_size(self->rows, 0), rows, (guint)self->temperatures);
    g_array_append_vals(g_array_set_size(self->sums, 0), sums, (guint)(self->temperatures * count));
    return true;
}

static bool same_ladder(const mb_canonical *self, mb_error *error)
{
    for (size_t t = 0; t < self->temperatures; t++)
        if (mb_row_at(self, t)->beta != self->betas[t])
            return mb_refuse(error, MB_OTHER_LADDER);
    return true;
}

void mb_canonical_inherit(void *method, const void *earlier)
{
    mb_canonical *self = method;
    g_autoptr(GArray) published = mb_published_rows(earlier);
    for (guint i = 0; i < published->len; i++) {
        const size_t t = g_array_index(published, size_t, i);
        if (mb_row_at(earlier, t)->verdict != MB_CHECKS_PASSED)
            continue;
        g_array_append_vals(self->rows, mb_row_at(earlier, t), 1);
        g_array_append_vals(self->sums, mb_block_sums(earlier, t, 0, 0), (guint)mb_row_sums(self));
        mb_series_inherit(self, earlier, t);
    }
    mb_series_share_room(self);
}

bool mb_canonical_resume(void *method, const mb_checkpoint *checkpoint, mb_segment *under_way,
                         mb_error *error)
{
    mb_canonical *self = method;
    mb_canonical_progress *at = self->progress;
    if (checkpoint->format == 1 && !mb_canonical_migrate(self, checkpoint, error))
        return false;
    if (!rows_fit(self))
        return mb_refuse(error, "the checkpoint's arrays do not fit this run");
    const size_t stored = self->rows->len;
    g_autofree size_t *places = self->model.ladder ? NULL : g_new(size_t, stored);
    if (!keeps_steps_made(self, checkpoint, error) ||
        !(places ? arrange_rows(self, places, error) : same_ladder(self, error)))
        return false;
    if (!mb_series_restore(self, checkpoint, places, stored))
        return mb_refuse(error, "the checkpoint's series do not fit this run");
    if (at->activity == MB_PRODUCTION && at->planned > 0 && self->measurements != MB_AUTOMATIC) {
        at->length = MAX(self->measurements, mb_row_at(self, at->stage)->taken + 1);
        under_way->save |= MB_TALLY; /* it may now be the last */
    }
    return true;
}
