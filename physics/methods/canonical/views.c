/* What the canonical method shows of itself to the engine's snapshots and to a model. */
#include "physics/methods/canonical/private.h"

mb_stage mb_canonical_stage(const void *method)
{
    const mb_canonical *self = method;
    const mb_canonical_progress *at = self->progress;
    mb_stage stage = {self->at_once, self->betas + at->stage, self->helpers + at->stage,
                      .stages = self->stages};
    for (size_t t = 0; t < at->stage; t++)
        stage.visit += self->betas[t] == self->betas[at->stage];
    stage.ending = at->activity == MB_PRODUCTION &&
                   mb_row_at(self, at->stage)->taken + 1 >= at->length &&
                   (at->done + at->planned) % MAX(at->spacing, 1) == 0;
    return stage;
}

static const mb_canonical *method_of(const mb_canonical_model *model)
{
    G_STATIC_ASSERT(offsetof(mb_canonical, model) == 0);
    return (const mb_canonical *)model;
}

GArray *mb_canonical_passed_rows(const mb_canonical_model *model)
{
    const mb_canonical *self = method_of(model);
    g_autoptr(GArray) published = mb_published_rows(self);
    GArray *passed = g_array_new(FALSE, FALSE, sizeof(mb_passed_row));
    for (guint i = 0; i < published->len; i++) {
        const size_t t = g_array_index(published, size_t, i);
        const mb_row *row = mb_row_at(self, t);
        if (row->verdict == MB_CHECKS_PASSED)
            g_array_append_vals(passed, &(mb_passed_row){t, row->beta, row->taken}, 1);
    }
    return passed;
}

void mb_canonical_chain_means(const mb_canonical_model *model, size_t row, size_t chain,
                              double *means)
{
    mb_part_means(method_of(model), row, chain, 0, 1, means);
}

size_t mb_canonical_time_parts(const mb_canonical_model *model)
{
    const mb_canonical *self = method_of(model);
    return mb_by_chain(self) ? 1 : self->parts;
}
