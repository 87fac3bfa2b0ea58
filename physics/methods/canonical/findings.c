/* The canonical method's table of results, and its warnings about the rows that it withholds. */
#include "physics/methods/canonical/private.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_NAMED = 8, CAP_FACTOR = 4 };

static mb_result_table *new_table(const mb_canonical *self, mb_findings *findings)
{
    g_autofree char *all = g_strconcat(self->model.observables, ",tau_energy,tau_order",
                                       self->model.magnet ? ",susceptibility_hot" : "", NULL);
    g_auto(GStrv) names = g_strsplit(all, ",", -1);
    g_autoptr(GString) columns = g_string_new("beta,temperature");
    for (char **name = names; *name; name++)
        g_string_append_printf(columns, ",%s,%s_error", *name, *name);
    g_string_append(columns, ",thermalisation_steps,production_steps");
    return mb_findings_add_table(findings, "thermo", columns->str);
}

static mb_result_table *new_jackknife_table(const mb_canonical *self, mb_findings *findings)
{
    g_autofree char *columns = g_strconcat("beta,sample,factor,", self->model.observables,
                                           self->model.magnet ? ",susceptibility_hot" : "", NULL);
    return mb_findings_add_table(findings, "jackknife", columns);
}

const char *mb_phases_status(mb_phases phases)
{
    static const char *const notes[] = {
        [MB_ORDERED_PHASE] = "ordered branch only",
        [MB_DISORDERED_PHASE] = "disordered branch only",
        [MB_BOTH_PHASES] = "both phases weighted by their free energies",
    };
    return notes[phases];
}

static char *status_of(const mb_canonical *self, const mb_row *row)
{
    const mb_withholding *reason = mb_row_withholding(self, row);
    if (reason)
        return g_strdup(reason->status);
    const bool untimed = isnan(row->times[0].value) || isnan(row->times[1].value);
    const char *notes[] = {
        self->model.ok_status,
        mb_phases_status((mb_phases)row->phases),
        !row->fluctuated ? "no excitation seen: errors are 95% bounds"
        : untimed        ? "autocorrelation too brief or too rare to time"
                         : NULL,
    };
    GString *status = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        if (notes[i])
            g_string_append_printf(status, "%s%s", status->len ? "; " : "", notes[i]);
    return g_string_free(status->len ? status : g_string_assign(status, MB_ROW_OK), FALSE);
}

static void add_row(const mb_canonical *self, size_t temperature, mb_result_table *table,
                    mb_result_table *jackknife)
{
    const mb_row *row = mb_row_at(self, temperature);
    const mb_row_averages estimate = mb_row_estimate(self, temperature);
    double cells[2 * (2 + MB_MAX_OBSERVABLES + MB_TIMED_MOMENTS)] = {
        row->beta, row->beta > 0 ? 1 / row->beta : NAN};
    double *cell = cells + 2;
    for (size_t i = 0; i < self->observables; i++) {
        *cell++ = estimate.values[i];
        *cell++ = estimate.errors[i];
    }
    for (const mb_time *time = row->times; time < row->times + MB_TIMED_MOMENTS; time++) {
        /* Each of a few excitations gives only one sample of the lifetime. */
        const double value = row->fluctuated ? time->value : NAN;
        *cell++ = value;
        *cell++ = hypot(time->error, value * sqrt(2 / fmax(estimate.seen, 1)));
    }
    if (self->model.magnet) {
        *cell++ = estimate.values[self->observables];
        *cell++ = estimate.errors[self->observables];
    }
    for (double *value = cells + 2; row->verdict != MB_CHECKS_PASSED && value < cell; value++)
        *value = NAN;
    *cell++ = (double)row->thermalised;
    *cell = (double)(row->taken * self->interval);
    g_autofree char *status = status_of(self, row);
    mb_result_table_add_status(table, cells, status);
    if (row->verdict == MB_CHECKS_PASSED)
        mb_row_add_samples(self, temperature, estimate.error_factor, jackknife);
}

/* A row keeps its place while it gains more measurements. */
bool mb_row_has_result(const mb_canonical *self, size_t temperature)
{
    return !self->helpers[temperature] &&
           (mb_row_at(self, temperature)->verdict == MB_CHECKS_PASSED ||
            !mb_row_under_way(self, temperature));
}

/* Put the result of an earlier ladder in its place, unless this one has a better. */
static void merge_earlier(const mb_canonical *self, size_t earlier, GArray *published)
{
    const double rounding = 1e-12; /* of evenly spaced temperatures */
    const mb_row *result = mb_row_at(self, earlier);
    guint i = 0;
    for (; i < published->len; i++) {
        size_t *index = &g_array_index(published, size_t, i);
        const mb_row *row = mb_row_at(self, *index);
        if (row->beta > result->beta + rounding)
            break;
        if (row->beta < result->beta - rounding)
            continue;
        if (row->verdict != MB_CHECKS_PASSED || row->taken <= result->taken)
            *index = earlier;
        return;
    }
    g_array_insert_val(published, i, earlier);
}

GArray *mb_published_rows(const mb_canonical *self)
{
    GArray *published = g_array_new(false, false, sizeof(size_t));
    for (size_t t = 0; t < self->rows->len; t++) {
        if (t >= self->temperatures)
            merge_earlier(self, t, published);
        else if (mb_row_has_result(self, t))
            g_array_append_val(published, t);
    }
    return published;
}

static char *remedy_for(const mb_canonical *self, const mb_withholding *reason)
{
    if (!reason->longer_helps)
        return g_strdup(reason->remedy);
    GString *text = g_string_new("To continue, repeat the command with --resume");
    if (self->thermalisation != MB_AUTOMATIC)
        g_string_append(text, " --set simulation.thermalisation=auto");
    if (self->measurements != MB_AUTOMATIC)
        g_string_append(text, " --set simulation.measurements=auto");
    uint64_t spent = 0;
    for (size_t t = 0; t < self->temperatures; t++) {
        const mb_row *row = mb_row_at(self, t);
        if (mb_row_withholding(self, row) == reason)
            spent = MAX(spent, row->thermalised + row->taken * self->interval);
    }
    const bool automatic =
        self->thermalisation == MB_AUTOMATIC && self->measurements == MB_AUTOMATIC;
    if (automatic || CAP_FACTOR * spent > self->cap)
        g_string_append_printf(text, " --set simulation.max_steps=%" PRIu64,
                               CAP_FACTOR * MAX(self->cap, spent));
    if (reason->remedy)
        g_string_append_printf(text, ". %s", reason->remedy);
    return g_string_free(text, FALSE);
}

/* Returns the number of rows with this verdict. */
static size_t explain(const mb_canonical *self, const GArray *published, uint64_t verdict,
                      mb_findings *findings)
{
    g_autoptr(GString) where = g_string_new(NULL);
    size_t count = 0;
    for (guint i = 0; i < published->len; i++) {
        const mb_row *row = mb_row_at(self, g_array_index(published, size_t, i));
        if (row->verdict == verdict && count++ < MOST_NAMED)
            g_string_append_printf(where, "%s%g", count > 1 ? ", " : "", row->beta);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(where, " and %zu more", count - MOST_NAMED);
    if (count) {
        const mb_withholding *reason = mb_row_withholding(self, &(mb_row){.verdict = verdict});
        g_autofree char *remedy = remedy_for(self, reason);
        mb_findings_warn(findings, "there is no result at beta = %s: %s. %s", where->str,
                         reason->status, remedy);
    }
    return count;
}

void mb_canonical_analyse(const void *method, mb_findings *findings)
{
    const mb_canonical *self = method;
    mb_result_table *table = new_table(self, findings);
    mb_result_table *jackknife = new_jackknife_table(self, findings);
    uint64_t thermalised = 0;
    uint64_t taken = 0;
    g_autoptr(GArray) published = mb_published_rows(self);
    for (guint i = 0; i < published->len; i++) {
        const size_t t = g_array_index(published, size_t, i);
        add_row(self, t, table, jackknife);
        thermalised = MAX(thermalised, mb_row_at(self, t)->thermalised);
        taken = MAX(taken, mb_row_at(self, t)->taken);
    }
    size_t withheld = 0;
    for (uint64_t verdict = MB_CHECKS_PASSED + 1; verdict < MB_VERDICTS + self->model.reason_count;
         verdict++)
        withheld += explain(self, published, verdict, findings);
    if (withheld)
        mb_fail(&findings->failure,
                "there is no result at %zu of %zu temperatures" MB_REMEDY
                "The column status of thermo.csv gives each cause",
                withheld, mb_result_table_rows(table));

    mb_findings_note(findings, "temperatures", (double)mb_result_table_rows(table));
    mb_findings_note(findings, "thermalisation_steps", (double)thermalised);
    mb_findings_note(findings, "production_steps", (double)(taken * self->interval));
    mb_findings_note(findings, "sites", (double)self->model.sites);
    mb_findings_note(findings, "related_walkers", (double)self->model.related);
    json_object_set_new(findings->summary, "disordered", json_boolean(self->model.disordered));
    const char *units = !mb_by_chain(self)       ? "blocks in time"
                        : self->model.disordered ? "samples of the disorder"
                                                 : "independent walkers";
    json_object_set_new(findings->summary, "errors_from", json_string(units));
    if (self->model.algorithm)
        json_object_set_new(findings->summary, "algorithm", json_string(self->model.algorithm));
    if (self->model.conclude)
        self->model.conclude(&self->model, findings);
}
