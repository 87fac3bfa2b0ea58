#include "engine/simulate/snapshots.h"

#include <math.h>
#include <string.h>

enum { MOST_BYTES = 1 << 30 }; /* of lattice.npy */

const mb_site_format mb_site_formats[MB_SITE_KINDS] = {
    [MB_ISING_SPINS] = {"spins", MB_NPY_INT8, 1, 1},
    [MB_POTTS_STATES] = {"states", MB_NPY_UINT8, 1, 1},
    [MB_ANGLES] = {"angles", MB_NPY_FLOAT32, 1, sizeof(float)},
    [MB_UNIT_VECTORS] = {"vectors", MB_NPY_FLOAT32, 3, 3 * sizeof(float)},
    [MB_STATE_BYTES] = {"bytes", MB_NPY_UINT8, 1, 1},
};

static size_t lattice_bytes(const mb_snapshots *self)
{
    const mb_snapshot_shape shape = self->reader->shape(self->problem);
    size_t bytes = mb_site_formats[shape.kind].bytes;
    for (unsigned axis = 0; axis < shape.dimensions; axis++)
        bytes *= shape.L;
    return bytes;
}

static uint64_t walker_at(const mb_snapshots *self, uint64_t index)
{
    const uint64_t span = self->reader->span ? self->reader->span(self->problem) : 0;
    return span > self->walkers ? (2 * index + 1) * span / (2 * self->walkers) : index;
}

/* Those that the state can give now, as yet without their energies. */
static GArray *current(const mb_snapshots *self, mb_stage stage, uint64_t step)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(mb_snapshot));
    for (size_t rung = 0; rung < MAX(stage.rungs, 1); rung++) {
        const double beta = stage.rungs ? stage.betas[rung] : NAN;
        const bool shown = !stage.rungs || !stage.helpers[rung];
        for (uint64_t i = 0; shown && i < self->walkers; i++) {
            const mb_snapshot snapshot = {walker_at(self, i), rung, step, stage.visit, beta, NAN};
            g_array_append_val(list, snapshot);
        }
    }
    return list;
}

bool mb_snapshots_init(mb_snapshots *snapshots, mb_stage stage, mb_checkpoint *checkpoint,
                       mb_error *error)
{
    snapshots->state = checkpoint->state;
    snapshots->walkers = MIN(snapshots->walkers, checkpoint->state->walkers);
    if (stage.stages) {
        snapshots->kept = mb_checkpoint_list(checkpoint, "snapshots", sizeof(mb_snapshot));
        snapshots->kept_sites = mb_checkpoint_list(checkpoint, "snapshot_sites", 1);
    }
    if (!snapshots->walkers)
        return true;
    if (!snapshots->reader)
        return mb_refuse(error, "simulation.lattices" MB_CAUSE
                                "this workload cannot save its lattices" MB_REMEDY "Use 0");
    g_autoptr(GArray) wanted = current(snapshots, stage, 0);
    const size_t walker_bytes = wanted->len / snapshots->walkers * lattice_bytes(snapshots);
    return snapshots->walkers * walker_bytes <= MOST_BYTES ||
           mb_refuse(error,
                     "simulation.lattices" MB_CAUSE "each takes %zu MiB, and the limit for all is "
                     "%d MiB" MB_REMEDY "Use at most %zu",
                     walker_bytes >> 20, MOST_BYTES >> 20, MOST_BYTES / walker_bytes);
}

static bool keeps_stages(const mb_snapshots *self, mb_stage stage)
{
    return self->walkers && stage.stages > 1 &&
           stage.stages * self->walkers * lattice_bytes(self) <= MOST_BYTES;
}

bool mb_snapshots_due(const mb_snapshots *snapshots, mb_stage stage)
{
    return stage.ending && keeps_stages(snapshots, stage);
}

/* The kept snapshots whose sites a checkpoint has too. */
static size_t kept_count(const mb_snapshots *self)
{
    return MIN(self->kept->len, self->kept_sites->len / lattice_bytes(self));
}

/* Whether a kept snapshot is still wanted, beside the state's own. */
static bool stays(const mb_snapshots *self, mb_stage stage, const mb_snapshot *kept)
{
    return kept->walker < self->walkers &&
           (kept->beta != stage.betas[0] || kept->visit != stage.visit);
}

/* Copy the kept snapshots that stay, and then read the state's. The destination may be the lists of
 * the kept ones. Returns their number, which is all that it does if `snapshots` is NULL. */
static size_t gather(const mb_snapshots *self, mb_stage stage, uint64_t step, size_t kept,
                     mb_snapshot *snapshots, char *sites)
{
    const size_t bytes = lattice_bytes(self);
    size_t count = 0;
    for (size_t i = 0; i < kept; i++) {
        const mb_snapshot earlier = g_array_index(self->kept, mb_snapshot, i);
        if (!stays(self, stage, &earlier))
            continue;
        if (snapshots) {
            snapshots[count] = earlier;
            memmove(sites + count * bytes, self->kept_sites->data + i * bytes, bytes);
        }
        count++;
    }
    g_autoptr(GArray) fresh = current(self, stage, step);
    for (size_t i = 0; snapshots && i < fresh->len; i++) {
        snapshots[count + i] = g_array_index(fresh, mb_snapshot, i);
        self->reader->read(self->problem, self->state, &snapshots[count + i],
                           sites + (count + i) * bytes);
    }
    return count + fresh->len;
}

static void resize_kept(const mb_snapshots *self, size_t count)
{
    g_array_set_size(self->kept, (guint)count);
    g_array_set_size(self->kept_sites, (guint)(count * lattice_bytes(self)));
}

void mb_snapshots_keep(const mb_snapshots *snapshots, mb_stage stage, uint64_t step)
{
    const size_t kept = kept_count(snapshots);
    const size_t count = gather(snapshots, stage, step, kept, NULL, NULL);
    resize_kept(snapshots, MAX(kept, count));
    gather(snapshots, stage, step, kept, (void *)snapshots->kept->data,
           snapshots->kept_sites->data);
    resize_kept(snapshots, count);
}

static mb_npy *add_array(mb_snapshot_shape shape, size_t count, mb_findings *findings)
{
    const mb_site_format *format = &mb_site_formats[shape.kind];
    size_t extents[MB_NPY_MAX_RANK] = {count};
    unsigned rank = 1;
    while (rank <= shape.dimensions)
        extents[rank++] = shape.L;
    if (format->components > 1)
        extents[rank++] = format->components;
    json_object_set_new(findings->summary, "lattice_values", json_string(format->name));
    json_object_set_new(findings->summary, "lattice_dimensions", json_integer(shape.dimensions));
    return mb_findings_add_array(findings, "lattice", format->type, rank, extents);
}

static void explain_gaps(const mb_snapshots *self, mb_stage stage, size_t count,
                         mb_findings *findings)
{
    const size_t wanted = stage.stages * self->walkers;
    if (count >= wanted)
        return;
    if (keeps_stages(self, stage))
        mb_findings_warn(findings,
                         "lattice.npy has %zu of %zu lattices, as the others were not kept when "
                         "their temperatures ended. To save all, start a new run with "
                         "simulation.lattices",
                         count, wanted);
    else
        mb_findings_warn(findings,
                         "lattice.npy has only the last temperature, as all %zu would take more "
                         "than %d MiB. To save others, run fewer temperatures at a time",
                         stage.stages, MOST_BYTES >> 20);
}

void mb_snapshots_report(const mb_snapshots *snapshots, mb_stage stage, uint64_t step,
                         mb_findings *findings)
{
    if (!snapshots->walkers)
        return;
    const mb_snapshot_shape shape = snapshots->reader->shape(snapshots->problem);
    const size_t kept = keeps_stages(snapshots, stage) ? kept_count(snapshots) : 0;
    const size_t count = gather(snapshots, stage, step, kept, NULL, NULL);
    g_autofree mb_snapshot *all = g_new0(mb_snapshot, count);
    gather(snapshots, stage, step, kept, all, add_array(shape, count, findings)->data);
    mb_result_table *table =
        mb_findings_add_table(findings, "lattice", "walker,beta,step,E,energy");
    for (const mb_snapshot *each = all; each < all + count; each++)
        mb_result_table_add(table, (double[]){(double)each->walker, each->beta, (double)each->step,
                                              each->energy, each->energy / (double)shape.sites});
    explain_gaps(snapshots, stage, count, findings);
}
