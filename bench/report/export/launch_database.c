#include "bench/report/export/launch_database.h"

#include "bench/report/data/current_workload.h"
#include "bench/report/data/filter.h"
#include "bench/text/escape.h"
#include "engine/device/source_hash.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/space/space.h"

#include <inttypes.h>
#include <math.h>

/* What the buffers of an untuned launch may take, before its walkers are halved. The second is
 * what every device can allocate. */
enum { TUNED_BUDGET = 256 << 20, DEFAULT_BUDGET = 128 << 20 };

enum { PLAIN_GPU_GROUP = 64 };

static void clear_series(void *pointer)
{
    mb_launch_series *series = pointer;
    mb_planner_free(series->planner);
    mb_packed_launches_free(series->launches);
}

static void clear_winner(void *pointer)
{
    mb_database_winner *winner = pointer;
    clear_series(&winner->series);
    g_clear_pointer(&winner->launch, mb_planned_launch_free);
    g_free(winner->source);
    g_free(winner->source_hash);
}

static bool is_current(const mb_choice *choice)
{
    return choice->new_source || mb_current_workload(choice->job, NULL);
}

/* The winner on today's source. Its launch is NULL if that cannot be planned. */
static mb_database_winner planned_winner(const mb_choice *choice, int64_t walkers, mb_error *reason)
{
    const mb_recorded_job *job = choice->job;
    const mb_workload *workload = mb_recorded_job_workload(job);
    const mb_device device = mb_recorded_job_device(job);
    mb_database_winner winner = {choice, .source = mb_workload_source(workload, reason)};
    json_auto_t *space = winner.source ? mb_current_space(job, reason) : NULL;
    winner.series.planner =
        mb_planner_new(workload, winner.source, job->problem, space,
                       json_object_get(choice->candidate, "knobs"), &device, reason);
    if (winner.series.planner)
        winner.launch = mb_plan_launch(winner.series.planner, choice->L, walkers, 0, reason);
    const mb_plan *plan = winner.launch ? &winner.launch->plan : NULL;
    winner.as_chosen = plan && is_current(choice) && g_str_equal(plan->options, choice->options) &&
                       plan->global == (size_t)choice->global &&
                       plan->local == (size_t)choice->local;
    return winner;
}

json_t *mb_choice_program(const mb_choice *choice)
{
    if (!is_current(choice))
        return NULL;
    mb_database_winner winner = planned_winner(choice, choice->walkers, NULL);
    json_t *program = winner.as_chosen ? json_incref(winner.launch->program) : NULL;
    clear_winner(&winner);
    return program;
}

static void add_winner(mb_launch_database *self, const mb_choice *choice,
                       const mb_database_request *request)
{
    const mb_recorded_job *job = choice->job;
    g_autofree char *title = mb_recorded_job_title(job);
    const bool renewed =
        request->ship && !is_current(choice) && !self->own_kernel && mb_recorded_job_workload(job);
    const int64_t walkers = request->walkers ? request->walkers : choice->walkers;
    if (walkers != choice->walkers && !renewed) {
        mb_notice("%s is left out, as it cannot have %" PRId64 " walkers", title, walkers);
        return;
    }
    mb_error reason = {0};
    mb_database_winner winner = {.choice = choice};
    if (renewed || is_current(choice))
        winner = planned_winner(choice, walkers, &reason);
    else
        mb_fail(&reason, "this program does not have its kernel source");
    if (renewed && !winner.launch) {
        mb_notice("%s is left out, as today's source cannot run it: %s", title, reason.text);
        clear_winner(&winner);
        return;
    }
    if (renewed)
        mb_notice("%s: its variant is exported on today's kernel source, where it was neither "
                  "verified nor timed",
                  title);
    if (!winner.launch) {
        mb_notice("%s serves only that L, and its launches are not described: %s", title,
                  reason.text);
        clear_winner(&winner);
        winner = (mb_database_winner){choice, mb_choice_source(choice), .as_chosen = true};
        g_ptr_array_add(self->options, g_strdup(choice->options));
    }
    winner.source_hash =
        winner.source ? mb_source_hash(winner.source) : mb_choice_source_hash(choice);
    g_array_append_val(self->winners, winner);
}

static void add_launch(mb_launch_database *self, mb_launch_series *series, const char *source_hash,
                       const mb_planned_launch *launch)
{
    if (!series->launches)
        series->launches = mb_packed_launches_new(self->texts);
    mb_pack_launch(series->launches, launch, source_hash, &series->planner->device);
    g_ptr_array_add(self->options, g_strdup(launch->plan.options));
}

static bool try_series(mb_launch_database *self, mb_launch_series *series, const char *source_hash,
                       int64_t L, int64_t walkers, uint64_t budget)
{
    g_autoptr(mb_planned_launch) launch = mb_plan_launch(series->planner, L, walkers, budget, NULL);
    if (launch)
        add_launch(self, series, source_hash, launch);
    return launch != NULL;
}

/* By ratio. Of two that are as near, the larger comes first. */
static int nearest_first(const void *left, const void *right, void *size)
{
    const double L = (double)*(const int64_t *)size;
    const double a = (double)(*(mb_database_winner *const *)left)->choice->L;
    const double b = (double)(*(mb_database_winner *const *)right)->choice->L;
    const double farther = fabs(log(a / L)) - fabs(log(b / L));
    return fabs(farther) > 1e-9 ? (farther > 0) - (farther < 0) : (a < b) - (a > b);
}

/* Each device gets the launch of its nearest winner that can run at this L. */
static void add_tuned_launches(mb_launch_database *self, const GPtrArray *nearest, int64_t L,
                               bool fixed_walkers)
{
    g_autoptr(GHashTable) served = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < nearest->len; i++) {
        mb_database_winner *winner = nearest->pdata[i];
        const mb_planned_launch *own = winner->launch;
        const char *device = winner->choice->job->device_name;
        const uint64_t budget = fixed_walkers ? 0 : MAX(own->needs.global_bytes, TUNED_BUDGET);
        if (own->L == L)
            add_launch(self, &winner->series, winner->source_hash, own);
        else if (!L || !own->L || g_hash_table_contains(served, device) ||
                 !try_series(self, &winner->series, winner->source_hash, L, own->walkers, budget))
            continue;
        g_hash_table_add(served, (void *)device);
    }
}

/* Each type of device gets the launch of its first default variant that can run at this L. */
static void add_default_launches(mb_launch_database *self, const mb_database_winner *nearest,
                                 int64_t L, bool fixed_walkers)
{
    unsigned served = 0;
    for (guint i = 0; i < self->defaults->len; i++) {
        mb_launch_series *series = &g_array_index(self->defaults, mb_launch_series, i);
        const unsigned type = 1U << series->planner->device.type;
        if (!(served & type) &&
            try_series(self, series, nearest->source_hash, L, nearest->launch->walkers,
                       fixed_walkers ? 0 : DEFAULT_BUDGET))
            served |= type;
    }
}

static void add_default(mb_launch_database *self, const mb_planner *like, mb_device_type type,
                        const json_t *knobs)
{
    /* The least that OpenCL 1.2 promises, but for a GPU's work-groups. Memory and double precision
     * are left to each launch's needs. */
    const mb_device device = {.type = type,
                              .units = 1,
                              .max_group = type == MB_GPU ? 256 : 1,
                              .local_bytes = 32 << 10,
                              .constant_bytes = 64 << 10,
                              .global_bytes = UINT64_C(1) << 40,
                              .max_alloc_bytes = UINT64_C(1) << 38,
                              .fp64 = true};
    const mb_launch_series series = {.planner =
                                         mb_planner_new(like->workload, like->source, like->problem,
                                                        like->space, knobs, &device, NULL)};
    if (series.planner)
        g_array_append_val(self->defaults, series);
}

/* The workload's starting variants, and then its plainest, which have work-groups of one. */
static void add_defaults(mb_launch_database *self, const mb_planner *like)
{
    const json_t *baseline = json_object_get(like->space, "baseline");
    for (mb_device_type type = MB_CPU; type <= MB_GPU; type++) {
        size_t i = 0;
        const json_t *start = NULL;
        json_array_foreach (
            json_object_get(json_object_get(like->space, "start"), mb_device_type_name(type)), i,
            start)
            add_default(self, like, type, start);
    }
    json_auto_t *grouped = json_pack("{si}", "work_group", PLAIN_GPU_GROUP);
    add_default(self, like, MB_GPU, grouped);
    add_default(self, like, MB_OTHER_DEVICE, NULL);
    add_default(self, like, MB_OTHER_DEVICE, baseline);
}

static int rising(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* In rising order, with repeats. A user's kernel may assume anything of L, so it gets only those
 * that were tuned or asked for. */
static GArray *sizes_to_plan(const mb_launch_database *self, const GPtrArray *planned,
                             const mb_database_request *request, mb_error *error)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
    const mb_planner *planner = ((const mb_database_winner *)planned->pdata[0])->series.planner;
    const mb_setting *setting = mb_setting_named(planner->workload->settings, "L");
    for (int64_t L = 1; setting && !self->own_kernel && (double)L <= setting->high; L++)
        if ((L <= request->up_to || L % MB_LARGE_L_SPACING == 0) &&
            mb_planner_allows(planner, L, NULL))
            g_array_append_val(sizes, L);
    mb_error reason = {0};
    if (request->L && setting &&
        (self->own_kernel || mb_planner_allows(planner, request->L, &reason))) {
        g_array_append_val(sizes, request->L);
    } else if (request->L && request->ship) {
        mb_refuse(error, "the size of -L is not allowed. %s",
                  setting ? reason.text : "This problem has no L");
        return NULL;
    }
    for (guint i = 0; i < planned->len; i++)
        g_array_append_val(sizes, ((const mb_database_winner *)planned->pdata[i])->launch->L);
    g_array_sort(sizes, rising);
    return g_steal_pointer(&sizes);
}

/* Whether the winner's buffers and commands would be the same under the other's settings. Those of
 * a spin glass depend on its temperatures, for example, but none on beta. */
static bool runs_same_program(const mb_database_winner *winner, const mb_database_winner *other)
{
    const mb_planner *own = winner->series.planner;
    json_auto_t *settings = mb_store_settings(other->choice->job->record);
    json_object_update_missing(settings, own->problem);
    g_autoptr(mb_planner) planner = mb_planner_new(own->workload, own->source, settings, own->space,
                                                   own->knobs, &own->device, NULL);
    g_autoptr(mb_planned_launch) launch =
        planner ? mb_plan_launch(planner, winner->launch->L, winner->launch->walkers, 0, NULL)
                : NULL;
    if (!launch)
        return false;
    json_object_set(launch->program, "settings",
                    json_object_get(winner->launch->program, "settings"));
    return json_equal(launch->program, winner->launch->program);
}

/* A look-up knows only the device and L, and must not let them choose between problems. */
static bool check_one_program(const GPtrArray *planned, mb_error *error)
{
    const mb_database_winner *first = planned->pdata[0];
    for (guint i = 1; i < planned->len; i++) {
        const mb_database_winner *winner = planned->pdata[i];
        if (runs_same_program(winner, first))
            continue;
        g_autofree char *ours = mb_tuned_settings(first->choice->job);
        g_autofree char *theirs = mb_tuned_settings(winner->choice->job);
        return mb_refuse(error,
                         "the winners have settings that need different buffers or "
                         "launches" MB_REMEDY
                         "Choose with --set problem.KEY=VALUE between:\n  %s\n  %s",
                         ours, theirs);
    }
    return true;
}

static bool add_launches(mb_launch_database *self, const mb_database_request *request,
                         mb_error *error)
{
    g_autoptr(GPtrArray) planned = g_ptr_array_new();
    for (guint i = 0; i < self->winners->len; i++)
        if (g_array_index(self->winners, mb_database_winner, i).launch)
            g_ptr_array_add(planned, &g_array_index(self->winners, mb_database_winner, i));
    if (!planned->len)
        return true;
    if (request->ship && !self->own_kernel && !check_one_program(planned, error))
        return false;
    if (!self->own_kernel)
        add_defaults(self, ((const mb_database_winner *)planned->pdata[0])->series.planner);
    g_autoptr(GArray) sizes = sizes_to_plan(self, planned, request, error);
    for (guint i = 0; sizes && i < sizes->len; i++) {
        int64_t L = g_array_index(sizes, int64_t, i);
        if (i > 0 && L == g_array_index(sizes, int64_t, i - 1))
            continue;
        g_ptr_array_sort_with_data(planned, nearest_first, &L);
        add_tuned_launches(self, planned, L, request->walkers > 0 || self->own_kernel);
        add_default_launches(self, planned->pdata[0], L, request->walkers > 0);
    }
    return sizes != NULL;
}

mb_launch_database *mb_launch_database_new(const GPtrArray *choices,
                                           const mb_database_request *request, mb_error *error)
{
    g_autoptr(mb_launch_database) self = g_new(mb_launch_database, 1);
    *self = (mb_launch_database){
        g_array_new(FALSE, FALSE, sizeof(mb_database_winner)),
        g_array_new(FALSE, FALSE, sizeof(mb_launch_series)), g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new(),
        mb_recorded_job_kernel_config(((const mb_choice *)choices->pdata[0])->job) != NULL};
    g_array_set_clear_func(self->winners, clear_winner);
    g_array_set_clear_func(self->defaults, clear_series);
    for (guint i = 0; i < choices->len; i++)
        add_winner(self, choices->pdata[i], request);
    if (!self->winners->len) {
        mb_fail(error, "no winner is left to export" MB_REMEDY "Tune the problem that you need");
        return NULL;
    }
    return add_launches(self, request, error) ? g_steal_pointer(&self) : NULL;
}

void mb_launch_database_free(mb_launch_database *database)
{
    g_array_unref(database->defaults);
    g_array_unref(database->winners);
    g_ptr_array_unref(database->options);
    g_ptr_array_unref(database->texts);
    g_free(database);
}
