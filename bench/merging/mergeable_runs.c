#include "bench/merging/mergeable_runs.h"

#include "bench/merging/stored_findings.h"
#include "bench/session/simulation_record.h"
#include "engine/base/files.h"

#include <string.h>

/* Any other setting under `problem` must be equal, so a new one keeps runs apart until it is
 * listed. Under `simulation`, only those of the energy window must. */
/* clang-format off */
static const char *const sampling_settings[] = {
    "seed", "bond_seed", "rounds", "walkers", "group_size", "beta", "measure_every", "measure",
    "site_order", "window", "overlap", "step_size", NULL};
static const char *const dynamic_settings[] = {
    "update", "hits", "tile_width", "tile_height", "leapfrog_steps", "jitter", "swap_every",
    "temperatures", "helper_temperatures", NULL};
/* clang-format on */
static const char *const dynamic_simulation_settings[] = {"over_relaxation", "acceptance", NULL};
static const char *const window_settings[] = {"energy_min", "energy_max", NULL};
/* The fingerprint of a library's model changes with its size. */
static const char *const size_settings[] = {"L", "model", NULL};

void mb_finished_run_free(mb_finished_run *run)
{
    if (!run)
        return;
    g_free(run->folder);
    json_decref(run->record);
    json_decref(run->parts);
    mb_findings_free(run->tables);
    g_free(run);
}

bool mb_is_canonical_run(const mb_finished_run *run)
{
    return mb_is(run->record, "method", "canonical") ||
           json_object_get(run->results, "errors_from");
}

static json_t *parts_of(const json_t *record, const char *folder)
{
    if (json_object_get(record, "merged"))
        return json_incref(json_object_get(record, "merged"));
    const json_t *first = json_array_get(json_object_get(record, "sessions"), 0);
    json_t *part = json_pack("{so ss ss}", "folder", mb_json_string(folder), "started",
                             mb_text(first, "started"), "version", mb_text(record, "version"));
    for (const char *const *key = (const char *[]){"seed", "bond_seed", "walkers", NULL}; *key;
         key++)
        mb_json_copy_member(part, json_object_get(record, "problem"), *key);
    mb_json_copy_member(part, record, "problem");
    mb_json_copy_member(part, record, "simulation");
    return json_pack("[o]", part);
}

static bool check_record(const mb_finished_run *run, mb_error *error)
{
    if (mb_is(run->record, "status", "unfinished"))
        return mb_refuse(error,
                         "%s is unfinished" MB_REMEDY
                         "Wait for it, continue it with simulate --resume, or leave it out",
                         run->folder);
    bool whole = json_array_size(run->parts) > 0 && json_is_object(run->results) &&
                 run->walkers >= 1 && run->walkers < UINT64_C(1) << 40;
    for (size_t i = 0; i < json_array_size(run->parts); i++) {
        const json_t *part = json_array_get(run->parts, i);
        whole &= json_is_integer(json_object_get(part, "seed")) &&
                 json_is_object(json_object_get(part, "problem"));
    }
    return whole || mb_refuse(error,
                              "%s/" MB_SIMULATION_FILE
                              " lacks its results, walkers or seed" MB_REWRITE_REMEDY,
                              run->folder);
}

static bool check_samples(const mb_finished_run *run, mb_error *error)
{
    const char *file = mb_is_canonical_run(run) ? "jackknife.csv" : "jackknife.npy";
    if (mb_folder_has(run->folder, file))
        return true;
    if (!mb_is_canonical_run(run) && *mb_text(run->record, "failure") &&
        !json_object_get(run->results, "jackknife_factors") &&
        json_object_get(run->results, "sites"))
        return mb_refuse(error,
                         "%s has no ln g" MB_REMEDY "Leave it out, or see to its failure: %s",
                         run->folder, mb_text(run->record, "failure"));
    return mb_refuse(error,
                     "%s has no %s, as runs of the previous release and runs without production "
                     "have none" MB_REMEDY
                     "Repeat its simulate command with --resume, which writes "
                     "the file from the checkpoint, or leave it out",
                     run->folder, file);
}

mb_finished_run *mb_finished_run_read(const char *folder, mb_error *error)
{
    json_t *record = mb_simulation_record_read(folder, error);
    if (!record)
        return NULL;
    g_autoptr(mb_finished_run) run = g_new(mb_finished_run, 1);
    *run = (mb_finished_run){g_strdup(folder),
                             record,
                             json_object_get(record, "results"),
                             parts_of(record, folder),
                             (uint64_t)mb_int(json_object_get(record, "problem"), "walkers"),
                             .tables = mb_findings_new()};
    return check_record(run, error) && check_samples(run, error) ? g_steal_pointer(&run) : NULL;
}

static bool differ(const json_t *a, const json_t *b, const char *key)
{
    const json_t *ours = json_object_get(a, key);
    const json_t *theirs = json_object_get(b, key);
    return ours != theirs && !json_equal(ours, theirs);
}

static bool check_setting(const mb_finished_run *a, const mb_finished_run *b, const char *section,
                          const char *key, mb_error *error)
{
    const json_t *ours = mb_first_settings(a, section);
    const json_t *theirs = mb_first_settings(b, section);
    if (!differ(ours, theirs, key))
        return true;
    g_autofree char *here = mb_json_text(json_object_get(ours, key));
    g_autofree char *there = mb_json_text(json_object_get(theirs, key));
    return mb_refuse(error,
                     "%s and %s are different problems: %s.%s is %s in one, and %s in the "
                     "other" MB_REMEDY "Merge each kind apart, and compare them with report",
                     a->folder, b->folder, section, key, *here ? here : "not set",
                     *there ? there : "not set");
}

bool mb_check_same_problem(const mb_finished_run *a, const mb_finished_run *b, bool any_size,
                           mb_error *error)
{
    if (differ(a->record, b->record, "workload") || differ(a->record, b->record, "method"))
        return mb_refuse(error,
                         "%s is a run of %s, and %s one of %s" MB_REMEDY
                         "Merge each workload apart, and compare them with report",
                         a->folder, mb_text(a->record, "workload"), b->folder,
                         mb_text(b->record, "workload"));
    json_auto_t *both = json_copy((json_t *)mb_first_settings(a, "problem"));
    json_object_update(both, (json_t *)mb_first_settings(b, "problem"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (both, key, value)
        if (!g_strv_contains(sampling_settings, key) && !g_strv_contains(dynamic_settings, key) &&
            !(any_size && g_strv_contains(size_settings, key)) &&
            !check_setting(a, b, "problem", key, error))
            return false;
    for (const char *const *bound = window_settings; !any_size && *bound; bound++)
        if (!check_setting(a, b, "simulation", *bound, error))
            return false;
    return true;
}

static bool any_differs(const json_t *a, const json_t *b, const char *section,
                        const char *const *keys)
{
    while (*keys && !differ(json_object_get(a, section), json_object_get(b, section), *keys))
        keys++;
    return *keys != NULL;
}

bool mb_share_dynamics(mb_finished_runs runs)
{
    const json_t *first = json_array_get(runs.at[0]->parts, 0);
    for (size_t i = 0; i < runs.count; i++) {
        for (size_t k = 0; k < json_array_size(runs.at[i]->parts); k++) {
            const json_t *part = json_array_get(runs.at[i]->parts, k);
            if (any_differs(first, part, "problem", dynamic_settings) ||
                any_differs(first, part, "simulation", dynamic_simulation_settings))
                return false;
        }
    }
    return true;
}

/* One of the simulations that a run consists of. */
typedef struct {
    const mb_finished_run *run;
    const json_t *part;
} origin;

/* Release with g_free. */
static char *name_of(origin from)
{
    return json_object_get(from.run->record, "merged")
               ? g_strdup_printf("%s (in its part %s)", from.run->folder,
                                 mb_text(from.part, "folder"))
               : g_strdup(from.run->folder);
}

static bool refuse_shared(origin a, origin b, const char *key, mb_error *error)
{
    if (mb_same_file(a.run->folder, b.run->folder))
        return mb_refuse(error, "%s is given twice" MB_REMEDY "Name each run once", b.run->folder);
    g_autofree char *first = name_of(a);
    g_autofree char *second = name_of(b);
    const bool bonds = g_str_equal(key, "bond_seed");
    return mb_refuse(error,
                     "%s and %s share %s, as both have problem.%s=%lld" MB_REMEDY
                     "Leave one out, or repeat it with %s",
                     first, second, bonds ? "their samples of the disorder" : "random numbers", key,
                     (long long)mb_int(a.part, key),
                     bonds ? "problem.bond_seed=auto" : "a problem.seed of its own");
}

/* A seed is a word of every Philox counter, so different seeds share no block. With one seed, the
 * first walkers of any two runs draw the same numbers, whatever their other settings. */
static bool check_distinct(mb_finished_runs runs, const char *key, mb_error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < runs.count; i++) {
        for (size_t k = 0; k < json_array_size(runs.at[i]->parts); k++) {
            const origin own = {runs.at[i], json_array_get(runs.at[i]->parts, k)};
            g_autofree char *seed = mb_json_text(json_object_get(own.part, key));
            const origin *earlier = g_hash_table_lookup(seen, seed);
            if (earlier)
                return refuse_shared(*earlier, own, key, error);
            g_hash_table_insert(seen, g_steal_pointer(&seed),
                                memcpy(g_new(origin, 1), &own, sizeof own));
        }
    }
    return g_hash_table_size(seen) <= MB_MOST_MERGED_RUNS ||
           mb_refuse(error,
                     "these are %u runs, and the limit is %d" MB_REMEDY
                     "Merge fewer, and make longer ones",
                     g_hash_table_size(seen), MB_MOST_MERGED_RUNS);
}

/* The checksum of the bonds of a run's first walker. Release with g_free. */
static char *sample_of(const mb_finished_run *run, mb_error *error)
{
    const int64_t dimensions = mb_int(mb_first_settings(run, "problem"), "dimensions");
    g_autoptr(mb_npy) bonds =
        mb_stored_array(run->folder, "bonds", MB_NPY_INT8, dimensions == 2 ? 4 : 5, error);
    return bonds ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, bonds->data,
                                               mb_npy_count(bonds) / MAX(bonds->shape[0], 1))
                 : NULL;
}

/* The errors of runs of one sample are thermal only, so they hold for that sample alone. */
static bool check_one_sample(mb_finished_runs runs, mb_error *error)
{
    g_autofree char *first = NULL;
    for (size_t i = 0; i < runs.count; i++) {
        g_autofree char *own = sample_of(runs.at[i], error);
        if (!own)
            return false;
        if (!first)
            first = g_steal_pointer(&own);
        else if (!g_str_equal(first, own))
            return mb_refuse(error,
                             "%s and %s each have one sample of the disorder, and their bonds "
                             "differ" MB_REMEDY "For one sample, give all runs the same "
                             "simulation.bonds or problem.bond_seed. For the average over the "
                             "disorder, give each 16 walkers or more",
                             runs.at[0]->folder, runs.at[i]->folder);
    }
    return true;
}

bool mb_check_independent(mb_finished_runs runs, mb_error *error)
{
    if (!check_distinct(runs, "seed", error))
        return false;
    const mb_finished_run *first = runs.at[0];
    const bool disordered = mb_flag(first->results, "disordered");
    for (size_t i = 1; i < runs.count; i++)
        if (mb_flag(runs.at[i]->results, "disordered") != disordered)
            return mb_refuse(error,
                             "%s averages over the disorder, and %s has one sample of it" MB_REMEDY
                             "Merge each kind apart",
                             (disordered ? first : runs.at[i])->folder,
                             (disordered ? runs.at[i] : first)->folder);
    if (disordered)
        return check_distinct(runs, "bond_seed", error);
    return !json_object_get(mb_first_settings(first, "simulation"), "bonds") ||
           check_one_sample(runs, error);
}
