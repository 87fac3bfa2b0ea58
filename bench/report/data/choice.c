#include "bench/report/data/choice.h"

#include "bench/config/config.h"
#include "bench/report/data/comparable.h"
#include "bench/report/data/cuda_runs.h"
#include "bench/report/data/current_workload.h"
#include "bench/report/data/filter.h"
#include "bench/text/escape.h"
#include "engine/device/names.h"
#include "engine/device/source_hash.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/space/space.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A job that is older than a setting lacks it, and is the same problem as one that leaves it at
 * `auto`. Returns `settings`, without those that are `auto`. */
static json_t *without_automatic(json_t *settings)
{
    const char *name = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe (settings, next, name, value)
        if (mb_is(settings, name, "auto"))
            json_object_del(settings, name);
    return settings;
}

char *mb_compiled_settings(const mb_recorded_job *job)
{
    json_auto_t *settings = json_object();
    const json_t *names = json_object_get(job->record, "compiled");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name)
            json_object_set(settings, name, json_object_get(job->problem, name));
    }
    return mb_assignments(without_automatic(settings), (const char *[]){"L", NULL});
}

char *mb_tuned_settings(const mb_recorded_job *job)
{
    json_auto_t *settings = mb_store_settings(job->record);
    return mb_assignments(settings, (const char *[]){"L", NULL});
}

char *mb_choice_source(const mb_choice *choice)
{
    const char *text =
        choice->new_source ? choice->new_source : mb_text(choice->job->source, "text");
    if (*text)
        return g_strdup(text);
    const mb_workload *workload = mb_current_workload(choice->job, NULL);
    return workload ? mb_workload_source(workload, NULL) : NULL;
}

char *mb_choice_source_hash(const mb_choice *choice)
{
    return choice->new_source ? mb_source_hash(choice->new_source)
                              : g_strdup(mb_text(choice->job->record, "source_hash"));
}

/* The job's device among these, by preference under the job's driver; or NULL. */
static const mb_device *find_device(const mb_recorded_job *job, const mb_devices *present)
{
    const mb_device *found = NULL;
    for (size_t i = 0; present && i < present->count; i++) {
        const mb_device *device = &present->items[i];
        json_auto_t *described = mb_device_json(device);
        if (mb_same_chip(job->device, described) &&
            mb_is(job->device, "runtime", device->runtime) &&
            (!found || mb_is(job->device, "driver", device->driver)))
            found = device;
    }
    return found;
}

static char *other_driver(const mb_recorded_job *job, const mb_device *device)
{
    if (!device || mb_is(job->device, "driver", device->driver))
        return NULL;
    return g_strdup_printf("it was tuned on driver %s, and the device now has %s",
                           mb_text(job->device, "driver"), device->driver);
}

static char *stale_reason(const mb_recorded_job *job, const mb_devices *present)
{
    mb_error reason = {0};
    if (!mb_recorded_job_from_library(job) && !mb_current_workload(job, &reason))
        return g_strdup(reason.text);
    return other_driver(job, find_device(job, present));
}

static void free_choice(void *pointer)
{
    mb_choice *choice = pointer;
    g_free(choice->stale);
    g_free(choice->options);
    g_free(choice->new_source);
    json_decref(choice->shape);
    g_free(choice);
}

static void launch_as_measured(mb_choice *choice)
{
    choice->L = choice->job->L;
    choice->walkers = mb_int(choice->candidate, "walkers");
    choice->global = mb_int(choice->candidate, "global");
    choice->local = mb_int(choice->candidate, "local");
    choice->options = g_strdup(mb_text(choice->candidate, "options"));
    choice->shape = json_deep_copy(json_object_get(choice->candidate, "shape"));
}

static bool same_but_for_size(const mb_recorded_job *a, const mb_recorded_job *b)
{
    g_autofree char *left = mb_compiled_settings(a);
    g_autofree char *right = mb_compiled_settings(b);
    return strcmp(a->device_name, b->device_name) == 0 && strcmp(a->workload, b->workload) == 0 &&
           strcmp(left, right) == 0 &&
           mb_is(mb_recorded_job_kernel_config(a), "config",
                 mb_text(mb_recorded_job_kernel_config(b), "config"));
}

static bool same_problem(const mb_recorded_job *a, const mb_recorded_job *b)
{
    json_auto_t *left = without_automatic(mb_store_settings(a->record));
    json_auto_t *right = without_automatic(mb_store_settings(b->record));
    return a->L == b->L && json_equal(left, right) && same_but_for_size(a, b);
}

static double distance(int64_t from, int64_t to)
{
    return to ? fabs(log((double)MAX(from, 1) / (double)to)) : 0;
}

/* Between two results for one device and problem. Of repeated runs the later counts, not the
 * luckier. Times decide only between walker counts, and only if they measure the same thing: the
 * source hash of a user's kernel covers its unit. */
static bool preferable(const mb_choice *a, const mb_choice *b, const mb_best_request *request)
{
    if (!a->stale != !b->stale)
        return !a->stale;
    double nearer =
        distance(b->job->walkers, request->walkers) - distance(a->job->walkers, request->walkers);
    if (nearer != 0)
        return nearer > 0;
    int later = strcmp(a->job->started, b->job->started);
    bool alike = mb_is(a->job->record, "source_hash", mb_text(b->job->record, "source_hash")) &&
                 (mb_candidate_basis(a->candidate) == MB_WALL_CLOCK) ==
                     (mb_candidate_basis(b->candidate) == MB_WALL_CLOCK);
    if (later && (!alike || json_equal(json_object_get(a->job->problem, "walkers"),
                                       json_object_get(b->job->problem, "walkers"))))
        return later > 0;
    return mb_time_against(a->candidate, b->candidate).value <
           mb_time_against(b->candidate, a->candidate).value;
}

static void add_or_replace_choice(GPtrArray *choices, const mb_recorded_job *job,
                                  const mb_best_request *request)
{
    mb_choice *choice = g_new(mb_choice, 1);
    *choice = (mb_choice){job, job->winner, stale_reason(job, request->present), .slowdown = 1};
    for (size_t i = 0; i < choices->len; i++) {
        mb_choice *known = choices->pdata[i];
        if (same_problem(known->job, job)) {
            bool better = preferable(choice, known, request);
            choices->pdata[i] = better ? choice : known;
            free_choice(better ? known : choice);
            return;
        }
    }
    g_ptr_array_add(choices, choice);
}

bool mb_narrow_space(json_t *description, const json_t *problem, const json_t *knobs,
                     const mb_device *device, mb_error *reason)
{
    if (!description)
        return false;
    json_t *only = json_object();
    const char *knob = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)knobs, knob, value)
        json_object_set_new(only, knob, json_pack("[O]", value));
    json_object_set_new(description, "only", only);
    json_auto_t *facts = json_deep_copy(problem);
    json_object_set_new(facts, "device", json_string(mb_device_type_name(device->type)));
    g_autoptr(mb_space) space = mb_space_new(description, facts, NULL);
    return (space && mb_space_find(space, knobs) >= 0) ||
           mb_fail(reason, "the variants file rules it out");
}

bool mb_settings_in_range(const mb_setting *settings, const json_t *problem, mb_error *reason)
{
    for (const mb_setting *setting = settings; setting->name; setting++) {
        double value = (double)mb_int(problem, setting->name);
        if (json_is_integer(json_object_get(problem, setting->name)) &&
            setting->type == MB_INTEGER && (value < setting->low || value > setting->high))
            return mb_refuse(reason, "%s must be from %.0f to %.0f", setting->name, setting->low,
                             setting->high);
    }
    return true;
}

/* Build options depend on L in ways that only the workload knows, so they are never patched. With
 * `verify`, the launch must also pass that on the device. */
static bool replan(mb_choice *choice, int64_t L, int64_t walkers, const mb_device *device,
                   mb_variant_verifier *verify, mb_error *reason)
{
    const mb_recorded_job *job = choice->job;
    const mb_workload *workload = mb_recorded_job_workload(job);
    if (L && !job->L)
        return mb_fail(reason, "its problem has no L");
    json_auto_t *problem = mb_settings_complete(workload->settings, job->problem, reason);
    if (!problem)
        return false;
    if (L)
        json_object_set_new(problem, "L", json_integer(L));
    json_object_set_new(problem, "walkers", json_integer(walkers));
    json_t *knobs = json_object_get(choice->candidate, "knobs");
    json_auto_t *space = mb_current_space(job, reason);
    mb_plan plan;
    if (!mb_settings_in_range(workload->settings, problem, reason) ||
        !mb_workload_check(workload, problem, device, reason) ||
        !mb_narrow_space(space, problem, knobs, device, reason) ||
        !mb_workload_plan(workload, problem, knobs, device, &plan, reason))
        return false;
    choice->rejected = verify && !verify(workload, problem, space, knobs, device, reason);
    if (choice->rejected)
        return false;
    g_free(choice->options);
    choice->options = g_strdup(plan.options);
    choice->L = L;
    choice->walkers = walkers;
    choice->global = (int64_t)plan.global;
    choice->local = (int64_t)plan.local;
    json_decref(choice->shape);
    choice->shape = mb_plan_shape(&plan);
    choice->replanned = true;
    return true;
}

/* Plan and verify a winner from another kernel source on today's. */
static bool carry_over(mb_choice *choice, int64_t L, int64_t walkers,
                       const mb_best_request *request, mb_error *reason)
{
    const mb_recorded_job *job = choice->job;
    const mb_device *device = find_device(job, request->present);
    const mb_workload *workload = mb_recorded_job_workload(job);
    if (!request->verify || !device || !workload)
        return mb_fail(reason, "it was tuned on another kernel source");
    g_autofree char *source = mb_workload_source(workload, reason);
    mb_device probed = *device;
    mb_device_probe_images(&probed);
    if (source && replan(choice, L, walkers, &probed, request->verify, reason)) {
        choice->new_source = g_steal_pointer(&source);
        g_free(choice->stale);
        choice->stale = other_driver(job, device);
        return true;
    }
    g_autofree char *cause = choice->stale;
    choice->stale = g_strdup_printf("%s. On today's source, %s", cause, reason->text);
    return false;
}

static bool meet_request(mb_choice *choice, const mb_best_request *request)
{
    const int64_t L = request->L ? request->L : choice->L;
    const int64_t walkers = request->walkers ? request->walkers : choice->walkers;
    const bool as_tuned = L == choice->L && walkers == choice->walkers;
    const mb_device recorded = mb_recorded_job_device(choice->job);
    mb_error reason = {0};
    if (mb_current_workload(choice->job, NULL)
            ? as_tuned || replan(choice, L, walkers, &recorded, NULL, &reason)
            : carry_over(choice, L, walkers, request, &reason) || as_tuned)
        return true;
    g_autofree char *title = mb_recorded_job_title(choice->job);
    mb_notice("%s: its variant cannot be planned for L=%" PRId64 " and %" PRId64 " walkers: %s",
              title, L, walkers, reason.text);
    return false;
}

static int nearest_first(const void *left, const void *right, void *request)
{
    int64_t L = ((const mb_best_request *)request)->L;
    int64_t a = (*(mb_choice *const *)left)->L;
    int64_t b = (*(mb_choice *const *)right)->L;
    double farther = distance(a, L) - distance(b, L);
    /* A variant for a larger lattice is sure to fit. */
    return fabs(farther) > 1e-9 ? (farther > 0) - (farther < 0) : (a < b) - (a > b);
}

/* Remove a choice from its list, without freeing it. */
static mb_choice *take_choice(GPtrArray *choices, guint index)
{
    g_ptr_array_set_free_func(choices, NULL);
    mb_choice *choice = g_ptr_array_remove_index(choices, index);
    g_ptr_array_set_free_func(choices, free_choice);
    return choice;
}

/* Of the choices with the device, workload and compiled settings of choices[first], keep those of
 * the nearest L that can be planned, or else the nearest. They differ in settings that are not
 * compiled in. Returns how many now stand at `first`. */
static size_t keep_nearest(GPtrArray *choices, size_t first, const mb_best_request *request)
{
    const mb_recorded_job *model = ((const mb_choice *)choices->pdata[first])->job;
    g_autoptr(GPtrArray) alike_choices = g_ptr_array_new_with_free_func(free_choice);
    for (size_t i = choices->len; i-- > first;)
        if (same_but_for_size(((const mb_choice *)choices->pdata[i])->job, model))
            g_ptr_array_insert(alike_choices, 0, take_choice(choices, (guint)i));
    g_ptr_array_sort_with_data(alike_choices, nearest_first, (void *)request);
    size_t kept = 0;
    int64_t nearest = 0;
    for (guint i = 0; i < alike_choices->len;) {
        mb_choice *choice = alike_choices->pdata[i];
        if ((kept && choice->job->L != nearest) || !meet_request(choice, request)) {
            i++;
            continue;
        }
        nearest = choice->job->L;
        g_ptr_array_insert(choices, (gint)(first + kept++), take_choice(alike_choices, i));
    }
    if (!kept)
        g_ptr_array_insert(choices, (gint)first, take_choice(alike_choices, 0));
    return MAX(kept, 1);
}

static void explain(const mb_choice *choice, const mb_best_request *request)
{
    const mb_recorded_job *job = choice->job;
    g_autofree char *title = mb_recorded_job_title(job);
    if (request->L && job->L != request->L)
        mb_notice("%s has no winner at L=%" PRId64 ", so this is the nearest, from L=%" PRId64,
                  job->series, request->L, job->L);
    if (choice->new_source)
        mb_notice("%s was tuned on another kernel source. It has now been verified on today's, "
                  "but not timed",
                  title);
    else if (choice->replanned)
        mb_notice("%s: planned afresh for L=%" PRId64 " and %" PRId64 " walkers, where it was "
                  "neither verified nor timed. Tune that problem to be sure",
                  title, choice->L, choice->walkers);
    if (choice->stale)
        mb_notice("%s is stale: %s. Tune again", title, choice->stale);
}

GPtrArray *mb_choose_variants(const GPtrArray *jobs, const mb_best_request *request,
                              mb_error *error)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(free_choice);
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        g_autofree char *title = mb_recorded_job_title(job);
        if (mb_recorded_job_is_cuda(job))
            mb_notice("%s is left out, since it is not OpenCL", title);
        else if (job->winner)
            add_or_replace_choice(choices, job, request);
        else if (!request->L || request->L == job->L)
            mb_notice("%s has no winner: %s", title,
                      job->verdict ? "no variant passed" : "the run was interrupted");
    }
    if (!choices->len) {
        mb_fail(error, "there is no verified winner" MB_REMEDY
                       "Finish the run with --resume, or tune again");
        return NULL;
    }
    if (request->across != MB_EACH_ALONE && !mb_share_variants(choices, request->across, error))
        return NULL;
    for (size_t i = 0; i < choices->len; i++)
        launch_as_measured(choices->pdata[i]);
    for (size_t i = 0; request->L && i < choices->len;)
        i += keep_nearest(choices, i, request);
    for (size_t i = 0; i < choices->len; i++) {
        if (!request->L)
            (void)meet_request(choices->pdata[i], request);
        explain(choices->pdata[i], request);
    }
    return g_steal_pointer(&choices);
}
