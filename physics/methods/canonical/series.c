/* The canonical method's time series: the energy and the order parameter of each chain.
 *
 * A row keeps the first of every `stride` measurements. Whenever it would exceed its share of the
 * size limit, the stride doubles. What it holds thus depends only on how many measurements it has
 * been offered, and not on where the run was cut. */
#include "engine/base/integers.h"
#include "physics/methods/canonical/private.h"

#include <math.h>
#include <string.h>

enum { MIB = 1 << 20, NPY_HEADER = 128 };

/* No run takes so many measurements, and a stride below it can double. */
static const uint64_t TOO_MANY = UINT64_C(1) << 62;

static mb_thinning *thinning_of(const mb_canonical *self, size_t temperature)
{
    return &g_array_index(self->thinning, mb_thinning, temperature);
}

static GArray *points_of(const mb_canonical *self, size_t temperature)
{
    return self->series->pdata[temperature];
}

static uint64_t kept_count(const mb_thinning *thinning)
{
    return thinning->offered ? mb_divide_up(thinning->offered, thinning->stride) : 0;
}

static size_t stored_rows(const mb_canonical *self)
{
    size_t rows = self->rows->len;
    for (size_t t = 0; t < self->temperatures; t++)
        rows -= self->helpers[t];
    return rows;
}

/* Of one measurement in every row. */
static double measurement_bytes(const mb_canonical *self)
{
    return (double)(stored_rows(self) * self->model.chains * sizeof(mb_series_point));
}

static double limit_mib(const mb_canonical *self)
{
    return isnan(self->settings->series_mib) ? MB_SERIES_MIB : self->settings->series_mib;
}

static void halve(const mb_canonical *self, size_t temperature)
{
    const size_t chains = self->model.chains;
    GArray *points = points_of(self, temperature);
    const size_t kept = mb_divide_up(points->len / chains, 2);
    for (size_t i = 1; i < kept; i++)
        memcpy(&g_array_index(points, mb_series_point, i * chains),
               &g_array_index(points, mb_series_point, 2 * i * chains),
               chains * sizeof(mb_series_point));
    g_array_set_size(points, (guint)(kept * chains));
    thinning_of(self, temperature)->stride *= 2;
}

static void thin_to_fit(const mb_canonical *self, size_t temperature)
{
    const mb_thinning *thinning = thinning_of(self, temperature);
    while (thinning->stride < self->settings->series_every ||
           kept_count(thinning) > self->series_room)
        halve(self, temperature);
}

void mb_series_discard(const mb_canonical *self, size_t temperature)
{
    *thinning_of(self, temperature) = (mb_thinning){0};
    g_array_unref(points_of(self, temperature));
    self->series->pdata[temperature] = g_array_new(FALSE, FALSE, sizeof(mb_series_point));
}

void mb_series_share_room(mb_canonical *self)
{
    self->series_room =
        (uint64_t)(fmax(limit_mib(self) * MIB - NPY_HEADER, 0) / measurement_bytes(self));
    g_array_set_size(self->thinning, self->rows->len);
    while (self->series->len < self->rows->len)
        g_ptr_array_add(self->series, g_array_new(FALSE, FALSE, sizeof(mb_series_point)));
    g_ptr_array_set_size(self->series, (gint)self->rows->len);
    for (size_t t = 0; t < self->rows->len; t++) {
        if (self->series_room == 0)
            mb_series_discard(self, t);
        else if (thinning_of(self, t)->offered)
            thin_to_fit(self, t);
    }
}

mb_series_point *mb_series_next(const mb_canonical *self, size_t temperature)
{
    if (self->series_room == 0 || self->helpers[temperature])
        return NULL;
    mb_thinning *thinning = thinning_of(self, temperature);
    const uint64_t index = thinning->offered++;
    if (index == 0)
        thinning->stride = MAX(self->settings->series_every, 1);
    thin_to_fit(self, temperature);
    if (index % thinning->stride)
        return NULL;
    GArray *points = points_of(self, temperature);
    const guint first = points->len;
    g_array_set_size(points, first + (guint)self->model.chains);
    return &g_array_index(points, mb_series_point, first);
}

bool mb_series_restore(mb_canonical *self, const mb_checkpoint *checkpoint, const size_t *places,
                       size_t stored)
{
    g_autoptr(GBytes) bytes = mb_checkpoint_take_pieces(checkpoint, "series");
    g_autofree mb_thinning *recorded = g_new0(mb_thinning, stored);
    memcpy(recorded, self->thinning->data, MIN(stored, self->thinning->len) * sizeof *recorded);
    g_array_set_size(self->thinning, 0);
    mb_series_share_room(self);

    const mb_series_point *points = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    size_t left = bytes ? g_bytes_get_size(bytes) / sizeof *points : 0;
    for (size_t i = 0; i < stored; i++) {
        if (recorded[i].offered == 0)
            continue;
        const size_t t = places ? places[i] : i;
        if (t >= self->rows->len || recorded[i].stride == 0 ||
            MAX(recorded[i].stride, recorded[i].offered) >= TOO_MANY ||
            kept_count(&recorded[i]) > left / self->model.chains)
            return false;
        const size_t count = kept_count(&recorded[i]) * self->model.chains;
        *thinning_of(self, t) = recorded[i];
        g_array_append_vals(points_of(self, t), points, (guint)count);
        points += count;
        left -= count;
    }
    mb_series_share_room(self);
    return left == 0;
}

void mb_series_inherit(const mb_canonical *self, const mb_canonical *earlier, size_t temperature)
{
    g_array_append_vals(self->thinning, thinning_of(earlier, temperature), 1);
    g_ptr_array_add(self->series, g_array_ref(points_of(earlier, temperature)));
}

static const char *status_of(const mb_canonical *self, size_t temperature)
{
    const mb_row *row = mb_row_at(self, temperature);
    const mb_thinning *thinning = thinning_of(self, temperature);
    const mb_withholding *reason = mb_row_withholding(self, row);
    if (mb_row_under_way(self, temperature))
        return "under way";
    if (reason)
        return reason->status;
    if (thinning->offered == 0)
        return "measured without a series";
    if (row->phases != MB_ALL_CHAINS)
        return mb_phases_status((mb_phases)row->phases);
    if (!row->fluctuated)
        return "no excitation seen";
    if (mb_blocks_too_short(self, row, kept_count(thinning),
                            (double)(thinning->offered * self->interval)))
        return "too short for the errors of so few walkers";
    return self->model.ok_status ? self->model.ok_status : MB_ROW_OK;
}

/* Those of thermo.csv, and then the others that have measurements: an array of size_t. */
static GArray *listed_rows(const mb_canonical *self)
{
    GArray *listed = mb_published_rows(self);
    for (size_t t = 0; t < self->temperatures; t++)
        if (thinning_of(self, t)->offered && !mb_row_has_result(self, t))
            g_array_append_val(listed, t);
    return listed;
}

/* Turn a row's points from the order of their measurement into that of their chains. */
static void fill_row(const mb_canonical *self, size_t temperature, size_t length,
                     mb_series_point *filled)
{
    const size_t chains = self->model.chains;
    const GArray *points = points_of(self, temperature);
    const size_t kept = points->len / chains;
    for (size_t chain = 0; chain < chains; chain++)
        for (size_t i = 0; i < length; i++)
            *filled++ = i < kept ? g_array_index(points, mb_series_point, i * chains + chain)
                                 : (mb_series_point){NAN, NAN};
}

void mb_canonical_add_series(const void *method, mb_findings *findings)
{
    const mb_canonical *self = method;
    if (self->series_room == 0 && limit_mib(self) > 0)
        mb_findings_warn(findings,
                         "there is no series.npy, because one measurement of each walker at each "
                         "temperature takes more than %g MiB. Set simulation.series_mib to %.0f or "
                         "more in another run, or to 0",
                         limit_mib(self), ceil((measurement_bytes(self) + NPY_HEADER) / MIB));
    g_autoptr(GArray) listed = listed_rows(self);
    size_t length = 0;
    for (guint i = 0; i < listed->len; i++)
        length = MAX(length, kept_count(thinning_of(self, g_array_index(listed, size_t, i))));
    if (length == 0)
        return;
    const size_t shape[] = {listed->len, self->model.chains, length, MB_TIMED_MOMENTS};
    mb_series_point *points =
        mb_findings_add_array(findings, "series", MB_NPY_FLOAT32, G_N_ELEMENTS(shape), shape)->data;
    mb_result_table *index =
        mb_findings_add_table(findings, "series", "beta,measurements,steps_apart");
    for (guint i = 0; i < listed->len; i++) {
        const size_t t = g_array_index(listed, size_t, i);
        const mb_thinning *thinning = thinning_of(self, t);
        const double cells[] = {
            mb_row_at(self, t)->beta, (double)kept_count(thinning),
            thinning->offered ? (double)thinning->stride * (double)self->interval : NAN};
        mb_result_table_add_status(index, cells, status_of(self, t));
        fill_row(self, t, length, points + i * self->model.chains * length);
    }
}
