#include "bench/report/data/suite.h"

#include "bench/report/data/comparison.h"
#include "bench/report/data/machine_state.h"
#include "bench/text/escape.h"
#include "bench/text/prose.h"
#include "engine/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const mb_estimate unknown = {NAN, NAN, NAN};

static const json_t *entries_of(const mb_recorded_job *job)
{
    return json_object_get(json_object_get(job->origin->header, "config"), "suite");
}

bool mb_in_suite(const mb_recorded_job *job)
{
    return *job->method && entries_of(job);
}

static guint place_of_problem(mb_suite *suite, const mb_recorded_job *job)
{
    for (guint i = 0; i < suite->problems->len; i++) {
        const mb_recorded_job *known = mb_suite_problem_at(suite, i)->first;
        if (g_str_equal(known->method, job->method) && mb_same_problem(known, job) &&
            mb_int(known->problem, "walkers") == mb_int(job->problem, "walkers"))
            return i;
    }
    g_array_append_vals(suite->problems, &(mb_suite_problem){job, 1}, 1);
    return suite->problems->len - 1;
}

static guint place_of_device(mb_suite *suite, const mb_recorded_job *job)
{
    for (guint i = 0; i < suite->devices->len; i++) {
        const mb_recorded_job *known = mb_suite_device_at(suite, i)->first;
        if (known->origin == job->origin && g_str_equal(known->device_name, job->device_name))
            return i;
    }
    g_array_append_vals(suite->devices, &(mb_suite_device){job, NULL, NAN, NAN, unknown}, 1);
    return suite->devices->len - 1;
}

/* Devices come in the order of their folders. */
static void fill_grid(mb_suite *suite, const mb_results *results)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (guint i = 0; i < results->origins->len; i++)
        for (guint j = 0; j < results->jobs->len; j++) {
            mb_recorded_job *job = results->jobs->pdata[j];
            if (job->origin != results->origins->pdata[i] || !mb_in_suite(job))
                continue;
            g_ptr_array_add(jobs, job);
            place_of_problem(suite, job);
            place_of_device(suite, job);
        }
    suite->jobs =
        g_new0(const mb_recorded_job *, (size_t)suite->problems->len * suite->devices->len);
    for (guint i = 0; i < jobs->len; i++) {
        const mb_recorded_job **cell =
            &suite->jobs[(size_t)place_of_problem(suite, jobs->pdata[i]) * suite->devices->len +
                         place_of_device(suite, jobs->pdata[i])];
        if (!*cell || (*cell)->winner) /* of several seeds, one that failed is kept */
            *cell = jobs->pdata[i];
    }
}

static void name_devices(mb_suite *suite)
{
    for (guint i = 0; i < suite->devices->len; i++) {
        const mb_recorded_job *job = mb_suite_device_at(suite, i)->first;
        int namesakes = 0;
        for (guint j = 0; j < suite->devices->len; j++)
            namesakes +=
                g_str_equal(mb_suite_device_at(suite, j)->first->device_name, job->device_name);
        g_autofree char *path = g_filename_display_name(job->origin->path);
        mb_suite_device_at(suite, i)->name = namesakes > 1
                                                 ? g_strdup_printf("%s, %s", job->device_name, path)
                                                 : g_strdup(job->device_name);
    }
}

const mb_recorded_job *mb_suite_job(const mb_suite *suite, guint problem, guint device)
{
    return suite->jobs[(size_t)problem * suite->devices->len + device];
}

static bool is_folder_of(const char *word, const mb_suite_device *device)
{
    g_autofree char *given = realpath(word, NULL);
    g_autofree char *own = realpath(device->first->origin->path, NULL);
    return given && g_strcmp0(given, own) == 0;
}

/* By its whole name, else by its folder, else by a part of its name. */
static bool find_device(const mb_suite *suite, const char *option, const char *word, guint *found,
                        mb_error *error)
{
    guint count = 0;
    for (int way = 0; way < 3 && count == 0; way++)
        for (guint i = 0; i < suite->devices->len; i++) {
            const mb_suite_device *device = mb_suite_device_at(suite, i);
            if (way == 0   ? g_str_equal(word, device->name)
                : way == 1 ? is_folder_of(word, device)
                           : *word && mb_mentions(device->name, word)) {
                *found = i;
                count++;
            }
        }
    if (count == 1)
        return true;
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < suite->devices->len; i++) {
        g_string_append(names, "\n  ");
        mb_escape_line(names, mb_suite_device_at(suite, i)->name);
    }
    return mb_refuse(
        error, "%s: '%s' names %s" MB_REMEDY "Give a run's folder, or a part of just one of:%s",
        option, word, count ? "several devices" : "no device", names->str);
}

/* The name of NAME=NUMBER, or NULL. Release with g_free. */
static char *read_assignment(const char *option, const char *text, double *number, mb_error *error)
{
    const char *equals = strrchr(text, '=');
    if (!equals) {
        mb_refuse(error, "%s: '%s' has no '='" MB_REMEDY "Write NAME=NUMBER", option, text);
        return NULL;
    }
    if (!mb_parse_real(equals + 1, number, error)) {
        mb_error_prefix(error, "%s %s: ", option, text);
        return NULL;
    }
    return g_strstrip(g_strndup(text, (size_t)(equals - text)));
}

static bool set_price(mb_suite *suite, const char *text, mb_error *error)
{
    double price = 0;
    guint device = 0;
    g_autofree char *name = read_assignment("--price", text, &price, error);
    if (!name || !find_device(suite, "--price", name, &device, error))
        return false;
    mb_suite_device_at(suite, device)->price = price;
    return price > 0 ||
           mb_refuse(error,
                     "--price %s: it is not above 0" MB_REMEDY "Give the price in any one currency",
                     text);
}

static bool set_weight(mb_suite *suite, const char *text, mb_error *error)
{
    double weight = 0;
    g_autofree char *name = read_assignment("--weight", text, &weight, error);
    if (!name)
        return false;
    if (weight < 0 || weight > 1e9)
        return mb_refuse(
            error, "--weight %s: it is out of range" MB_REMEDY "Give a number from 0 to 1e9", text);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool found = false;
    for (guint i = 0; i < suite->problems->len; i++) {
        mb_suite_problem *problem = mb_suite_problem_at(suite, i);
        if (!g_ptr_array_find_with_equal_func(names, problem->first->method, g_str_equal, NULL))
            g_ptr_array_add(names, (char *)problem->first->method);
        if (mb_same_word(name, problem->first->method)) {
            problem->weight = weight;
            found = true;
        }
    }
    g_ptr_array_add(names, NULL);
    return found || mb_refuse_unknown(error, "entry", name, (const char *const *)names->pdata) ||
           mb_error_prefix(error, "--weight: ");
}

static bool apply_options(mb_suite *suite, const mb_score_options *options, mb_error *error)
{
    if (!suite->problems->len && (options->reference || options->weights || options->prices))
        return mb_refuse(error,
                         "--reference, --weight and --price are for the runs of a suite" MB_REMEDY
                         "Make one with 'muca-bench configs/suite.yaml'");
    for (char **weight = options->weights; weight && *weight; weight++)
        if (!set_weight(suite, *weight, error))
            return false;
    for (char **price = options->prices; price && *price; price++)
        if (!set_price(suite, *price, error))
            return false;
    return !options->reference ||
           find_device(suite, "--reference", options->reference, &suite->reference, error);
}

static void add_note(mb_suite *suite, const char *before, const GPtrArray *names, const char *after)
{
    if (!names->len)
        return;
    GString *note = g_string_new("");
    mb_append_list(note, before, names);
    g_ptr_array_add(suite->notes, g_string_free(g_string_append(note, after), FALSE));
}

/* Runs of different versions of a suite are scored on the entries that all of them have. */
static void drop_unshared_entries(mb_suite *suite)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < suite->problems->len; i++) {
        mb_suite_problem *problem = mb_suite_problem_at(suite, i);
        for (guint j = 0; problem->weight > 0 && j < suite->devices->len; j++)
            if (!json_object_get(entries_of(mb_suite_device_at(suite, j)->first),
                                 problem->first->method)) {
                problem->weight = 0;
                mb_add_distinct_phrase(dropped, g_strdup(problem->first->method));
            }
    }
    add_note(suite, "The runs are of different suites or versions. The scores leave out ", dropped,
             ", which not all of them list.");
}

static const json_t *settings_of(const mb_recorded_job *job, const char *entry)
{
    return json_object_get(json_object_get(entries_of(job), entry), "problem");
}

/* Where runs differ in an entry's settings, the reference's count. A problem that the reference's
 * config has too stays, though that device could not run it. */
static void drop_other_settings(mb_suite *suite)
{
    const mb_recorded_job *reference = mb_suite_device_at(suite, suite->reference)->first;
    for (guint i = 0; i < suite->problems->len; i++) {
        mb_suite_problem *problem = mb_suite_problem_at(suite, i);
        const char *entry = problem->first->method;
        if (json_equal(settings_of(problem->first, entry), settings_of(reference, entry)))
            continue;
        for (guint j = 0; !mb_suite_job(suite, i, suite->reference) && j < suite->problems->len;
             j++) {
            const mb_recorded_job *own = mb_suite_job(suite, j, suite->reference);
            if (own && g_str_equal(own->method, entry))
                problem->weight = 0;
        }
    }
}

/* A filter, or devices that all lack what an entry needs, leave no job of it. */
static void note_absent_entries(mb_suite *suite)
{
    json_auto_t *absent =
        json_copy((json_t *)entries_of(mb_suite_device_at(suite, suite->reference)->first));
    for (guint i = 0; i < suite->problems->len; i++)
        json_object_del(absent, mb_suite_problem_at(suite, i)->first->method);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (void *at = json_object_iter(absent); at; at = json_object_iter_next(absent, at))
        g_ptr_array_add(names, (char *)json_object_iter_key(at));
    add_note(suite, "These are not the whole suite's results, as no device has any for ", names,
             ".");
}

static bool other_source(const mb_recorded_job *job, const mb_recorded_job *reference)
{
    return !mb_is(job->record, "source_hash", mb_text(reference->record, "source_hash"));
}

static bool other_objective(const mb_recorded_job *job, const mb_recorded_job *reference)
{
    return mb_recorded_job_minimises_energy(job) != mb_recorded_job_minimises_energy(reference);
}

static bool other_clock(const mb_recorded_job *job, const mb_recorded_job *reference)
{
    return mb_recorded_job_wall_clock(job) != mb_recorded_job_wall_clock(reference);
}

/* What moves a score, and is not the device's doing. */
static const struct {
    bool (*holds)(const mb_recorded_job *job, const mb_recorded_job *reference);
    const char *note;
} unlike_runs[] = {
    {other_source,
     " ran other kernel source than the reference. Compare devices with one release."},
    {other_objective, " had another objective than the reference. Winners by energy may be slow."},
    {other_clock,
     " had another clock than the reference. The wall clock includes the host's work."},
};

static void note_unlike_runs(mb_suite *suite)
{
    for (size_t way = 0; way < G_N_ELEMENTS(unlike_runs); way++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        for (guint j = 0; j < suite->devices->len; j++)
            for (guint i = 0; i < suite->problems->len; i++)
                if (mb_suite_problem_at(suite, i)->weight > 0 &&
                    mb_suite_speed(suite, i, j).value > 0 &&
                    unlike_runs[way].holds(mb_suite_job(suite, i, j),
                                           mb_suite_job(suite, i, suite->reference)))
                    mb_add_distinct_phrase(names, g_strdup(mb_suite_device_at(suite, j)->name));
        add_note(suite, "The scores are not of like with like: ", names, unlike_runs[way].note);
    }
}

/* An entry's problems share its weight. */
static void normalise_weights(mb_suite *suite)
{
    double total = 0;
    for (guint i = 0; i < suite->problems->len; i++) {
        mb_suite_problem *problem = mb_suite_problem_at(suite, i);
        int sharing = 0;
        for (guint j = 0; j < suite->problems->len; j++) {
            const mb_suite_problem *other = mb_suite_problem_at(suite, j);
            sharing +=
                other->weight > 0 && g_str_equal(other->first->method, problem->first->method);
        }
        problem->weight /= MAX(sharing, 1);
        total += problem->weight;
    }
    if (total == 0)
        g_ptr_array_add(suite->notes, g_strdup("There are no scores, as no entry counts."));
    for (guint i = 0; total > 0 && i < suite->problems->len; i++)
        mb_suite_problem_at(suite, i)->weight /= total;
}

mb_estimate mb_suite_speed(const mb_suite *suite, guint problem, guint device)
{
    const mb_recorded_job *own = mb_suite_job(suite, problem, device);
    const mb_recorded_job *reference = mb_suite_job(suite, problem, suite->reference);
    if (!own || !own->winner || !reference || !reference->winner)
        return unknown;
    return own == reference ? (mb_estimate){1, NAN, NAN}
                            : mb_ratio_between_runs(own->winner, reference->winner,
                                                    mb_suite_device_at(suite, device)->noise);
}

static GPtrArray *jobs_of(const mb_suite *suite, guint device)
{
    GPtrArray *jobs = g_ptr_array_new();
    for (guint i = 0; i < suite->problems->len; i++)
        if (mb_suite_job(suite, i, device))
            g_ptr_array_add(jobs, (void *)mb_suite_job(suite, i, device));
    return jobs;
}

/* As `compare` estimates it, which is the same for all the problems of two devices. */
static double noise_against_reference(const mb_suite *suite, guint device)
{
    g_autoptr(GPtrArray) own = jobs_of(suite, device);
    g_autoptr(GPtrArray) reference = jobs_of(suite, suite->reference);
    g_autoptr(GArray) pairings = mb_pair_jobs(own, reference, NAN);
    return pairings->len ? g_array_index(pairings, mb_pairing, 0).noise : NAN;
}

/* The problems of one run share the state of its machine, so their errors need not cancel. The
 * bounds are therefore the means of the ratios' bounds. A problem that fails is never left out, as
 * that would reward the failure. */
static void score(mb_suite *suite, guint which)
{
    mb_suite_device *device = mb_suite_device_at(suite, which);
    g_autoptr(GPtrArray) lacking = g_ptr_array_new_with_free_func(g_free);
    mb_estimate product = {1, 1, 1};
    bool any = false;
    for (guint i = 0; i < suite->problems->len; i++) {
        const mb_suite_problem *problem = mb_suite_problem_at(suite, i);
        if (problem->weight == 0)
            continue;
        const mb_recorded_job *job = mb_suite_job(suite, i, which);
        if (!job || !job->winner)
            mb_add_distinct_phrase(lacking, g_strdup(problem->first->method));
        const mb_estimate speed = mb_suite_speed(suite, i, which);
        product.value *= pow(speed.value, problem->weight);
        product.low *= pow(speed.low, problem->weight);
        product.high *= pow(speed.high, problem->weight);
        any = true;
    }
    device->score = any ? product : unknown;
    g_autofree char *before = g_strdup_printf(
        which == suite->reference
            ? "There are no scores, as the reference, %s, has no time for a problem of "
            : "%s has no score, as it has no time for a problem of ",
        device->name);
    add_note(suite, before, lacking,
             ". It failed, was not reached, or was run with other settings. To score without an "
             "entry, give it --weight NAME=0.");
}

static void clear_device(void *device)
{
    g_free(((mb_suite_device *)device)->name);
}

mb_suite *mb_suite_new(const mb_results *results, const mb_score_options *options, mb_error *error)
{
    g_autoptr(mb_suite) suite = g_new0(mb_suite, 1);
    suite->problems = g_array_new(FALSE, FALSE, sizeof(mb_suite_problem));
    suite->devices = g_array_new(FALSE, FALSE, sizeof(mb_suite_device));
    suite->notes = g_ptr_array_new_with_free_func(g_free);
    g_array_set_clear_func(suite->devices, clear_device);
    fill_grid(suite, results);
    name_devices(suite);
    if (options && !apply_options(suite, options, error))
        return NULL;
    if (!suite->problems->len)
        return g_steal_pointer(&suite);
    drop_unshared_entries(suite);
    drop_other_settings(suite);
    normalise_weights(suite);
    for (guint i = 0; i < suite->devices->len; i++)
        mb_suite_device_at(suite, i)->noise = noise_against_reference(suite, i);
    note_absent_entries(suite);
    note_unlike_runs(suite);
    for (guint i = 0; i < suite->devices->len; i++)
        score(suite, i);
    return g_steal_pointer(&suite);
}

void mb_suite_free(mb_suite *suite)
{
    if (!suite)
        return;
    g_array_unref(suite->problems);
    g_array_unref(suite->devices);
    g_ptr_array_unref(suite->notes);
    g_free(suite->jobs);
    g_free(suite);
}
