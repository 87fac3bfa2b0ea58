/* The Wang-Landau method's settings, its schedule of ln f, and the checks of its result. */
#include "engine/base/integers.h"
#include "physics/density_of_states/density.h"
#include "physics/methods/wang-landau/private.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    AUTO_WALKERS = 512, /* at least */
    AUTO_TEAM = 4,      /* likewise */
    SEGMENT_VISITS = 4, /* per place, in the shortest segment */
    SEGMENT_SHARE = 16, /* a later one is this fraction of the steps so far */
    LONGEST_SEGMENT = 1 << 22,
    DRIFT_AIM = 2,    /* errors, above which an automatic run continues */
    MOST_GROWTH = 64, /* of an automatic run, for the sake of its drift */
};

#define SMALLEST_LN_F 1e-8 /* one unit */
static const double usual_final_ln_f = 4e-6;

const mb_setting mb_wl_settings[] = {
    {MB_SETTING(mb_wl_values, schedule), MB_CHOICE, "1/t", .words = "1/t flatness",
     .help = "halve ln f at each flat histogram until it meets 1/t, or to the end"},
    {MB_SETTING(mb_wl_values, flatness), MB_REAL, "0.2", 0.001, 0.9, .changeable = true,
     .help = "under the schedule `flatness`, every bin must be within this fraction of the mean"},
    {MB_SETTING(mb_wl_values, final_ln_f), MB_REAL, "auto", SMALLEST_LN_F, 0.1, "auto",
     .changeable = true, .help = "stop when ln f falls below this"},
    {MB_SETTING(mb_wl_values, target_error), MB_REAL, "none", 1e-7, 10, "none", .changeable = true,
     .help = "stop when the RMS error of ln g, with its bias, is this small"},
    {MB_SETTING(mb_wl_values, runs), MB_INTEGER, "16", 2, MB_MAX_GROUPS,
     .help = "independent runs, which give the errors"},
    {MB_SETTING(mb_wl_values, max_steps), MB_INTEGER, "auto", 1, 1e11, "auto", .changeable = true,
     .help = "give up after this many updates of each walker"},
    MB_DENSITY_SETTINGS(mb_wl_values),
    MB_RUN_SETTINGS,
    {0},
};

static const mb_wl_model *model_of(const mb_problem *problem)
{
    return problem->workload->simulation->model;
}

static bool settings_agree(const mb_wl_model *model, const mb_wl_values *settings, mb_error *error)
{
    if (settings->target_error > 0 && settings->schedule != MB_INVERSE_TIME)
        return mb_refuse(
            error, "simulation.target_error" MB_CAUSE "under the flatness schedule the "
                   "error stops falling" MB_REMEDY "Use the schedule 1/t, or leave the target out");
    return mb_density_check_target(settings->target_error, settings->runs, "runs", error) &&
           mb_density_check(settings->betas, model->transition, error);
}

uint64_t mb_wl_teams(const mb_problem *problem, const mb_wl_values *settings)
{
    return model_of(problem)->windows(problem).count * settings->runs;
}

uint64_t mb_wl_usual_walkers(uint64_t teams)
{
    return MAX(mb_round_up(AUTO_WALKERS, teams), AUTO_TEAM * teams);
}

bool mb_wl_fix(mb_problem *problem, const void *values, mb_error *error)
{
    const mb_wl_values *settings = values;
    if (!settings_agree(model_of(problem), settings, error))
        return false;
    const uint64_t teams = mb_wl_teams(problem, settings);
    if (!problem->walkers)
        mb_problem_set(problem, &problem->walkers,
                       json_integer((json_int_t)mb_wl_usual_walkers(teams)));
    return problem->walkers >= teams ||
           mb_refuse(error,
                     "problem.walkers" MB_CAUSE "%zu runs of %" PRIu64
                     " windows need at least %" PRIu64 " walkers" MB_REMEDY
                     "Use that many, fewer runs, or wider windows",
                     settings->runs, teams / settings->runs, teams);
}

void *mb_wl_new(const mb_problem *problem, const void *values, mb_checkpoint *checkpoint,
                G_GNUC_UNUSED mb_error *error)
{
    const mb_wl_values *settings = values;
    const mb_wl_model *model = model_of(problem);
    const mb_wl_view view = model->view(problem, checkpoint->state);
    const size_t bins = view.windows.bins;
    const size_t runs = settings->runs;
    mb_wl *self = g_new(mb_wl, 1);
    *self = (mb_wl){.model = model,
                    .problem = problem,
                    .settings = settings,
                    .state = checkpoint->state,
                    .view = view,
                    .spectrum = model->spectrum(problem),
                    .runs = runs,
                    .teams = runs * view.windows.count,
                    .inverse_time = settings->schedule == MB_INVERSE_TIME};
    const size_t cells = self->teams * view.windows.width;
    self->progress = mb_checkpoint_array(checkpoint, "progress", 8, sizeof *self->progress / 8);
    self->ln_g = mb_checkpoint_array(checkpoint, "team_ln_g", 8, cells);
    self->visits = mb_checkpoint_array(checkpoint, "visits", 8, cells);
    self->flat = mb_checkpoint_array(checkpoint, "flat", 1, self->teams);
    self->older = mb_checkpoint_array(checkpoint, "older", 8, runs * bins);
    self->newer = mb_checkpoint_array(checkpoint, "newer", 8, runs * bins);
    self->schedule = mb_checkpoint_list(checkpoint, "schedule", 8);
    self->estimates = mb_checkpoint_list(checkpoint, "estimates", 8);
    self->progress->ln_f = 1;
    self->progress->uneven = self->teams;
    return self;
}

static void destroy(void *method)
{
    mb_wl *self = method;
    g_free(self->spectrum.open);
    g_free(self);
}

static double target_of(const mb_wl *self)
{
    return fmax(self->settings->target_error, 0);
}

/* Whether the run ends at the usual ln f, unless ln g still drifts there. */
static bool ends_as_usual(const mb_wl *self)
{
    return self->inverse_time && target_of(self) == 0 && isnan(self->settings->final_ln_f);
}

static double final_ln_f(const mb_wl *self)
{
    double given = self->settings->final_ln_f;
    if (given > 0)
        return given;
    return ends_as_usual(self) ? usual_final_ln_f / MOST_GROWTH : SMALLEST_LN_F;
}

/* What 1/t takes to its end, and far more than the halvings should. */
static uint64_t most_steps(const mb_wl *self)
{
    uint64_t given = self->settings->max_steps;
    double width = (double)self->view.windows.width;
    double crossing = width * (double)self->spectrum.sites * (double)self->view.L;
    double flatness = self->settings->flatness;
    double timed = self->inverse_time ? 2 * width / final_ln_f(self) : 0;
    return given ? given : (uint64_t)fmin(timed + 100 * crossing / pow(flatness, 2), 1e11);
}

static void lower_ln_f(mb_wl *self)
{
    mb_wl_progress *progress = self->progress;
    const double by_time = (double)self->view.windows.width / (double)progress->steps;
    if (!progress->switched) {
        progress->uneven = mb_wl_uneven_teams(self);
        if (progress->uneven > 0)
            return;
        progress->ln_f /= 2;
        progress->halvings++;
        progress->uneven = self->teams;
        memset(self->flat, 0, self->teams);
        memset(self->visits, 0, self->teams * self->view.windows.width * sizeof *self->visits);
        if (self->inverse_time && progress->ln_f <= by_time)
            progress->switched = progress->steps;
    }
    if (progress->switched)
        progress->ln_f = by_time;
}

static double error_with_bias(mb_drift quality)
{
    return hypot(quality.error, fmax(quality.bias, 0));
}

static bool converged(const mb_wl *self)
{
    const mb_wl_progress *progress = self->progress;
    if (progress->ln_f < final_ln_f(self))
        return true;
    bool enough = ends_as_usual(self)
                      ? progress->ln_f < usual_final_ln_f
                      : progress->last_error > 0 && progress->last_error <= target_of(self);
    return enough && progress->switched && !mb_drifts(mb_wl_quality_of(self), DRIFT_AIM);
}

static void check_target(mb_wl *self)
{
    mb_wl_progress *progress = self->progress;
    bool known = target_of(self) > 0 && progress->switched && progress->older_steps;
    progress->last_error = known ? error_with_bias(mb_wl_quality_of(self)) : 0;
}

/* Each segment adds a row to the schedule when it is taken in. */
static bool has_new_segment(const mb_wl *self)
{
    const GArray *rows = self->schedule;
    return (rows->len ? g_array_index(rows, double, rows->len - 2) : 0) <
           (double)self->progress->steps * (double)self->state->walkers;
}

static void end_segment(mb_wl *self)
{
    mb_wl_progress *progress = self->progress;
    const double row[] = {(double)progress->steps * (double)self->state->walkers, progress->ln_f};
    g_array_append_vals(self->schedule, row, G_N_ELEMENTS(row));
    mb_wl_merge(self);
    lower_ln_f(self);
    if (progress->halvings > 0 && progress->steps >= 2 * progress->newer_steps)
        mb_wl_keep_estimate(self);
}

static bool resume(void *method, const mb_checkpoint *checkpoint, mb_segment *under_way,
                   mb_error *error)
{
    mb_wl *self = method;
    mb_wl_progress *progress = self->progress;
    const uint64_t made = progress->steps - under_way->steps;
    const uint64_t most = self->settings->max_steps;
    if (most > 0 && most < made)
        return mb_refuse(error,
                         "simulation.max_steps" MB_CAUSE "this run has made %" PRIu64 " "
                         "steps" MB_REMEDY
                         "Ask for at least that many, or start afresh in another folder",
                         made);
    const double final = self->settings->final_ln_f;
    const GArray *rows = self->schedule;
    const double used = rows->len ? g_array_index(rows, double, rows->len - 1) : 1;
    if (final > used && final != MB_RECORDED_REAL(checkpoint, mb_wl_values, final_ln_f))
        return mb_refuse(error,
                         "simulation.final_ln_f" MB_CAUSE "this run has come down to "
                         "%.3g" MB_REMEDY "Ask for less, or start afresh in another folder",
                         used);
    if (most > 0 && most < progress->steps) {
        progress->steps = most;
        under_way->steps = most - made;
    }
    return true;
}

static mb_segment next(void *method)
{
    mb_wl *self = method;
    mb_wl_progress *progress = self->progress;
    const bool first = progress->steps == 0;
    if (first)
        self->model->start(self->problem, self->state, self->state->walkers);
    else if (has_new_segment(self))
        end_segment(self);
    check_target(self);
    if (converged(self) || progress->steps >= most_steps(self))
        return (mb_segment){0};
    uint64_t steps = CLAMP(progress->steps / SEGMENT_SHARE,
                           SEGMENT_VISITS * self->view.windows.width, LONGEST_SEGMENT);
    if (mb_wl_shares(self)) /* the mean entry gains at most a half before the team sees it */
        steps = MIN(steps, (uint64_t)((double)self->view.windows.width / (2 * progress->ln_f)));
    steps = MIN(steps, most_steps(self) - progress->steps);
    mb_wl_distribute(self, steps);
    progress->steps += steps;
    return (mb_segment){steps, first ? MB_EVERYTHING : MB_SHARED | MB_SUMMARY | MB_TALLY, MB_TALLY};
}

static char *describe(const void *method, uint64_t left, double *fraction)
{
    const mb_wl *self = method;
    const mb_wl_progress *progress = self->progress;
    *fraction = NAN;
    if (!progress->switched)
        return g_strdup_printf("ln f = %.2g, %" PRIu64 " of %zu histograms not yet flat",
                               progress->ln_f, progress->uneven, self->teams);
    if (progress->last_error > 0)
        return g_strdup_printf("ln f = %.2g, error %.2g", progress->ln_f, progress->last_error);
    double end = (double)self->view.windows.width /
                 (ends_as_usual(self) ? usual_final_ln_f : final_ln_f(self));
    *fraction = fmin(1, (double)(progress->steps - left) / end);
    return g_strdup_printf("ln f = %.2g", progress->ln_f);
}

static void add_remedy(const mb_wl *self, mb_error *failure)
{
    if (!converged(self))
        mb_error_add_remedy(failure, "Raise simulation.max_steps%s, and %s",
                            self->inverse_time ? "" : " or simulation.flatness", mb_phrase->resume);
    else if (final_ln_f(self) > SMALLEST_LN_F)
        mb_error_add_remedy(failure, "Lower simulation.final_ln_f, and %s", mb_phrase->resume);
    else
        mb_error_add_remedy(failure, "In another folder, use the schedule 1/t with more walkers");
}

static void fail_unconverged(const mb_wl *self, mb_findings *findings)
{
    const mb_wl_progress *progress = self->progress;
    g_autofree char *uneven =
        progress->switched ? g_strdup("")
                           : g_strdup_printf(", and %" PRIu64 " of %zu histograms are not flat",
                                             progress->uneven, self->teams);
    mb_fail(&findings->failure, "ln f is still %.2g after %" PRIu64 " steps%s", progress->ln_f,
            progress->steps, uneven);
    add_remedy(self, &findings->failure);
}

static void judge(const mb_wl *self, mb_findings *findings)
{
    const mb_wl_progress *progress = self->progress;
    const mb_drift quality = mb_wl_quality_of(self);
    mb_findings_note(findings, "rms_error", quality.error);
    mb_findings_note(findings, "drift_sigma", quality.drift_sigma);
    mb_density_note_widening(self->runs, "runs", "raise simulation.runs to 10 or more", findings);
    if (!progress->switched && !converged(self)) {
        mb_density_withhold(findings, "not converged");
    } else if (!progress->older_steps || (self->inverse_time && !progress->switched)) {
        mb_density_withhold(findings, "ln f too large");
        mb_fail(&findings->failure, "the run ended before %s, so there are no results",
                progress->older_steps ? "ln f met 1/t" : "ln g could be tested for a bias");
        add_remedy(self, &findings->failure);
    } else if (mb_drifts(quality, MB_DRIFT_LIMIT)) {
        mb_density_withhold(findings, "ln g still drifts");
        mb_fail(&findings->failure,
                "ln g still drifts, by %.1f times the error of the change, so it has a bias of "
                "about %.2g and there are no results",
                quality.drift_sigma, quality.bias);
        add_remedy(self, &findings->failure);
    } else if (target_of(self) > 0 && error_with_bias(quality) > target_of(self)) {
        mb_fail(&findings->failure,
                "the error of ln g is %.3g with its bias, above the target of %g",
                error_with_bias(quality), target_of(self));
        add_remedy(self, &findings->failure);
    }
}

static void analyse(const void *method, mb_findings *findings)
{
    const mb_wl *self = method;
    const mb_wl_progress *progress = self->progress;
    mb_result_table *schedule = mb_findings_add_table(findings, "schedule", "updates,ln_f");
    g_array_append_vals(schedule->cells, self->schedule->data, self->schedule->len);
    json_object_set_new(findings->summary, "converged", json_boolean(converged(self)));
    mb_findings_note(findings, "runs", (double)self->runs);
    mb_findings_note(findings, "windows", (double)self->view.windows.count);
    mb_findings_note(findings, "halvings", (double)progress->halvings);
    if (progress->switched)
        mb_findings_note(findings, "switch_steps", (double)progress->switched);
    mb_findings_note(findings, "last_ln_f",
                     mb_result_table_row(schedule, mb_result_table_rows(schedule) - 1)[1]);
    if (progress->halvings > 0) {
        mb_wl_add_estimates(self, findings);
        judge(self, findings);
    } else { /* some energies may not have been found */
        const mb_density none = {&self->spectrum, .transition = self->model->transition,
                                 .betas = self->settings->betas};
        mb_density_add_thermodynamics(&none, findings);
        mb_density_withhold(findings, "not converged");
    }
    if (!converged(self) && !findings->failure.fault)
        fail_unconverged(self, findings);
}

const mb_method mb_wl_method = {&mb_wl_report,        .resume = resume,   .next = next,
                                .describe = describe, .analyse = analyse, .destroy = destroy};
