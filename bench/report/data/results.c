/* Turns a journal's records into jobs. */
#include "bench/report/data/results.h"

#include "bench/report/data/cudamuca_stats.h"
#include "bench/report/data/inputs.h"
#include "engine/base/files.h"
#include "engine/base/lists.h"
#include "engine/tune/records/winner_store.h"

#include <math.h>
#include <string.h>

/* What the records so far have defined. A resumed run may define a number again. */
typedef struct {
    mb_result_source *origin;
    const json_t *run;
    GHashTable *sources;                     /* by hash */
    GHashTable *devices, *jobs, *candidates; /* by number */
    GPtrArray *found;                        /* the jobs, in order */
} reader;

static void *key_of(const json_t *number)
{
    return GSIZE_TO_POINTER(json_is_integer(number) ? (size_t)json_integer_value(number) + 1 : 0);
}

static void *numbered(GHashTable *table, const json_t *number)
{
    return json_is_integer(number) ? g_hash_table_lookup(table, key_of(number)) : NULL;
}

static void free_job(void *pointer)
{
    mb_recorded_job *job = pointer;
    g_ptr_array_unref(job->candidates);
    g_ptr_array_unref(job->warnings);
    g_ptr_array_unref(job->tradeoffs);
    g_ptr_array_unref(job->ties);
    g_ptr_array_unref(job->variants);
    g_array_unref(job->floors);
    g_free(job->device_name);
    g_free(job->settings);
    g_free(job->series);
    g_free(job);
}

static void free_origin(void *pointer)
{
    mb_result_source *origin = pointer;
    json_decref(origin->input);
    g_ptr_array_unref(origin->warnings);
    g_free(origin);
}

static void read_job(reader *from, const json_t *record)
{
    const json_t *device = numbered(from->devices, json_object_get(record, "device"));
    const mb_recorded_job *known = numbered(from->jobs, json_object_get(record, "job"));
    if (known && json_equal(known->record, record))
        return;
    mb_recorded_job *job = g_new(mb_recorded_job, 1);
    *job = (mb_recorded_job){
        .origin = from->origin,
        .record = record,
        .problem = json_object_get(record, "problem"),
        .source = g_hash_table_lookup(from->sources, mb_text(record, "source_hash")),
        .device = json_object_get(device, "info"),
        .notice = mb_text(device, "notice"),
        .workload = mb_text(record, "workload"),
        .unit = *mb_text(record, "unit") ? mb_text(record, "unit") : "unit",
        .method = mb_text(json_object_get(record, "method"), "name"),
        .started = mb_text(from->run, "started"),
        .format_1 = mb_int(from->run, "format") == 1,
        .candidates = g_ptr_array_new(),
        .warnings = g_ptr_array_new(),
        .tradeoffs = g_ptr_array_new(),
        .ties = g_ptr_array_new(),
        .floors = g_array_new(FALSE, FALSE, sizeof(mb_measured_floor)),
    };
    job->L = mb_int(job->problem, "L");
    job->walkers = mb_int(job->problem, "walkers");
    g_hash_table_insert(from->jobs, key_of(json_object_get(record, "job")), job);
    g_ptr_array_add(from->found, job);
}

static void read_candidate(reader *from, mb_recorded_job *job, json_t *record)
{
    g_hash_table_insert(from->candidates, key_of(json_object_get(record, "id")), record);
    g_ptr_array_add(job->candidates, record);
    if (!job->verdict && mb_candidate_ok(record) && !mb_candidate_tries_walker_count(record))
        job->walkers = mb_int(record, "walkers");
}

static json_t *timed_in(const reader *from, const mb_recorded_job *job, const json_t *id)
{
    json_t *candidate = numbered(from->candidates, id);
    bool own = mb_int(candidate, "job") == mb_int(job->record, "job");
    return own && mb_candidate_ok(candidate) ? candidate : NULL;
}

static void read_verdict(const reader *from, mb_recorded_job *job, const json_t *record)
{
    job->verdict = record;
    job->format_1 = mb_int(from->run, "format") == 1; /* a later release may have resumed the run */
    job->winner = timed_in(from, job, json_object_get(record, "winner"));
    job->anchor = timed_in(from, job, json_object_get(record, "anchor"));
    job->anchor = job->winner && job->anchor ? job->anchor : job->winner;
    job->baseline = timed_in(from, job, json_object_get(record, "baseline"));
    if (mb_int(record, "walkers") > 0)
        job->walkers = mb_int(record, "walkers");
    g_ptr_array_set_size(job->ties, 0);
    const json_t *ties = json_object_get(record, "ties");
    for (size_t i = 0; i < json_array_size(ties); i++) {
        json_t *tie = timed_in(from, job, json_array_get(ties, i));
        if (tie && tie != job->winner)
            g_ptr_array_add(job->ties, tie);
    }
}

static int slowest_first(const void *left, const void *right)
{
    double a = ((const mb_measured_floor *)left)->ns.value;
    double b = ((const mb_measured_floor *)right)->ns.value;
    return (a < b) - (a > b);
}

static mb_estimate rescaled(mb_estimate time, double ns)
{
    return (mb_estimate){ns, ns * time.low / time.value, ns * time.high / time.value};
}

static void read_floor(const reader *from, mb_recorded_job *job, const json_t *record)
{
    double ns = mb_real(record, "ns");
    if (ns <= 0)
        return;
    for (unsigned i = job->floors->len; i-- > 0;)
        if (mb_is(g_array_index(job->floors, mb_measured_floor, i).record, "name",
                  mb_text(record, "name")))
            g_array_remove_index(job->floors, i);
    const json_t *own = numbered(from->candidates, json_object_get(record, "candidate"));
    mb_measured_floor measured = {record, rescaled(mb_candidate_time(own), ns),
                                  rescaled(mb_candidate_paired_time(own), ns)};
    g_array_append_val(job->floors, measured);
    g_array_sort(job->floors, slowest_first);
}

static void read_record(reader *from, json_t *record)
{
    const char *type = mb_text(record, "type");
    mb_recorded_job *job = numbered(from->jobs, json_object_get(record, "job"));
    if (job && strcmp(type, "candidate") == 0) {
        read_candidate(from, job, record);
    } else if (job && strcmp(type, "verdict") == 0) {
        read_verdict(from, job, record);
    } else if (job && strcmp(type, "floor") == 0) {
        read_floor(from, job, record);
    } else if (job && strcmp(type, "cost") == 0) {
        g_ptr_array_add(job->tradeoffs, record);
    } else if (job && strcmp(type, "solution") == 0) {
        job->solution = record;
    } else if (job && strcmp(type, "phases") == 0) {
        job->phases = record;
    } else if (strcmp(type, "warning") == 0) {
        bool shown_with_job = job && !json_is_integer(json_object_get(job->record, "floor_of"));
        g_ptr_array_add(shown_with_job ? job->warnings : from->origin->warnings, record);
    } else if (strcmp(type, "job") == 0) {
        read_job(from, record);
    } else if (strcmp(type, "device") == 0) {
        g_hash_table_insert(from->devices, key_of(json_object_get(record, "device")), record);
    } else if (strcmp(type, "source") == 0) {
        g_hash_table_insert(from->sources, (char *)mb_text(record, "hash"), record);
    } else if (strcmp(type, "run") == 0) {
        from->run = record;
        from->origin->complete = false;
    } else if (strcmp(type, "end") == 0) {
        from->origin->complete = mb_flag(record, "complete");
    }
}

static bool begun_again(const GPtrArray *jobs, size_t index)
{
    const mb_recorded_job *job = jobs->pdata[index];
    for (size_t i = index + 1; !job->verdict && i < jobs->len; i++) {
        const mb_recorded_job *later = jobs->pdata[i];
        if (later->started != job->started && strcmp(later->workload, job->workload) == 0 &&
            json_equal(later->problem, job->problem) &&
            mb_is(later->device, "label", mb_text(job->device, "label")) &&
            mb_int(later->device, "index") == mb_int(job->device, "index"))
            return true;
    }
    return false;
}

static void add_run(mb_results *results, json_t *input)
{
    json_t *records = json_object_get(input, "records");
    mb_result_source *origin = g_new(mb_result_source, 1);
    *origin = (mb_result_source){
        .input = json_incref(input),
        .path = mb_text(input, "path"),
        .file = mb_text(input, "file"),
        .label = mb_text(input, "label"),
        .filter = mb_text(input, "filter"),
        .records = records,
        .stats = *mb_stats_folder(records) != '\0',
        .merged = mb_input_merged(input),
        .header = json_array_get(records, 0),
        .warnings = g_ptr_array_new(),
    };
    g_ptr_array_add(results->origins, origin);
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) jobs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) candidates = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    reader from = {origin, NULL, sources, devices, jobs, candidates, found};
    for (size_t i = 0; i < json_array_size(records); i++)
        read_record(&from, json_array_get(records, i));
    for (size_t i = 0; i < found->len; i++) {
        mb_recorded_job *job = found->pdata[i];
        job->variants = mb_recorded_job_variants(job);
        if (json_is_integer(json_object_get(job->record, "floor_of")))
            g_ptr_array_add(results->floor_jobs, job);
        else if (begun_again(found, i))
            free_job(job);
        else
            g_ptr_array_add(results->jobs, job);
    }
}

static mb_results *no_results(void)
{
    mb_results *results = g_new0(mb_results, 1);
    results->origins = g_ptr_array_new_with_free_func(free_origin);
    results->jobs = g_ptr_array_new_with_free_func(free_job);
    results->floor_jobs = g_ptr_array_new_with_free_func(free_job);
    return results;
}

void mb_results_free(mb_results *results)
{
    if (!results)
        return;
    g_ptr_array_unref(results->jobs);
    g_ptr_array_unref(results->floor_jobs);
    g_ptr_array_unref(results->origins);
    g_free(results);
}

mb_results *mb_results_read(const char *const *words, mb_error *error)
{
    json_auto_t *runs = mb_inputs_read(words, error);
    if (!runs)
        return NULL;
    mb_results *results = no_results();
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_run(results, json_array_get(runs, i));
    mb_results_name(results);
    return results;
}

mb_results *mb_results_from_records(const char *path, json_t *records)
{
    mb_results *results = no_results();
    json_auto_t *input = json_pack("{so so sO}", "path", mb_json_string(path), "file",
                                   json_string_nocheck(path), "records", records);
    add_run(results, input);
    mb_results_name(results);
    return results;
}

/* The `job` records of the chosen jobs that are of this origin, and of their devices' floors. */
static GPtrArray *chosen_records(const mb_results *results, const mb_result_source *origin,
                                 const GPtrArray *jobs)
{
    GPtrArray *records = g_ptr_array_new();
    g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        if (job->origin != origin)
            continue;
        g_ptr_array_add(records, (json_t *)job->record);
        g_hash_table_add(devices, job->device_name);
    }
    for (guint i = 0; i < results->floor_jobs->len; i++) {
        const mb_recorded_job *floor = results->floor_jobs->pdata[i];
        if (floor->origin == origin && g_hash_table_contains(devices, floor->device_name))
            g_ptr_array_add(records, (json_t *)floor->record);
    }
    return records;
}

static gboolean equal_records(const void *a, const void *b)
{
    return json_equal(a, b);
}

/* The records that concern no job, or one of the `chosen`. */
static json_t *records_of(const mb_result_source *origin, GPtrArray *chosen)
{
    json_t *kept = json_array();
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (origin->records, index, record) {
        const json_t *number = json_object_get(record, "job");
        if (mb_is(record, "type", "job"))
            g_hash_table_insert(
                wanted, key_of(number),
                g_ptr_array_find_with_equal_func(chosen, record, equal_records, NULL) ? record
                                                                                      : NULL);
        if (!json_is_integer(number) || numbered(wanted, number))
            json_array_append(kept, record);
    }
    return kept;
}

mb_results *mb_results_narrowed(const mb_results *results, const GPtrArray *jobs,
                                const char *filter)
{
    mb_results *narrowed = no_results();
    for (guint i = 0; i < results->origins->len; i++) {
        const mb_result_source *origin = results->origins->pdata[i];
        g_autoptr(GPtrArray) chosen = chosen_records(results, origin, jobs);
        if (!chosen->len)
            continue;
        json_auto_t *input = mb_json_with(origin->input, "records", records_of(origin, chosen));
        g_autofree char *filters =
            g_strconcat(origin->filter, *origin->filter ? ", then " : "", filter, NULL);
        json_object_set_new(input, "filter", mb_json_string(filters));
        add_run(narrowed, input);
    }
    mb_results_name(narrowed);
    return narrowed;
}

/* An entry has the members of both a job and its winner. */
static void append_entry(json_t *records, json_t *entry, json_int_t number)
{
    json_int_t walkers = mb_int(json_object_get(entry, "problem"), "walkers");
    json_t *job = json_pack("{ss sI sI}", "type", "job", "job", number, "device", number);
    json_t *winner = json_pack("{ss sI sI ss ss sI}", "type", "candidate", "id", number, "job",
                               number, "phase", "final", "status", "ok", "walkers", walkers);
    json_object_update_missing(job, entry);
    json_object_update_missing(winner, entry);
    json_array_append_new(records,
                          json_pack("{ss ss}", "type", "run", "started", mb_text(entry, "date")));
    json_array_append_new(records, json_pack("{ss sI sO?}", "type", "device", "device", number,
                                             "info", json_object_get(entry, "device")));
    json_array_append_new(records, job);
    json_array_append_new(records, winner);
    json_array_append_new(records,
                          json_pack("{ss sI sI sI}", "type", "verdict", "job", number, "winner",
                                    number, "saturation", (json_int_t)mb_int(entry, "saturation")));
}

mb_results *mb_results_from_store(void)
{
    json_auto_t *entries = mb_store_list();
    json_auto_t *records = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++)
        append_entry(records, json_array_get(entries, i), (json_int_t)i);
    json_array_append_new(records, json_pack("{ss sb}", "type", "end", "complete", true));
    return mb_results_from_records("the store", records);
}

/* A merged report that is made again in its own folder is the same report, wherever its runs are.
 */
char *mb_result_source_identity(const mb_result_source *origin, const char *folder)
{
    g_autofree char *merged = g_build_filename(folder, MB_MERGED_FILE, NULL);
    if (origin->merged && mb_same_file(origin->file, merged))
        return g_strdup(mb_text(origin->input, "identity"));
    const bool lasting = json_object_get(origin->header, "format") || origin->stats;
    g_autofree char *identity =
        mb_run_identity(folder, origin->file, lasting ? origin->header : origin->records);
    return g_utf8_make_valid(identity, -1);
}

mb_output *mb_results_output(const char *folder, const char *kind, const mb_results *results,
                             const mb_results *others, mb_error *error)
{
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    mb_add_all(origins, results->origins);
    if (others)
        mb_add_all(origins, others->origins);
    g_autoptr(GString) runs = g_string_new("");
    bool allowed = false, altered = false;
    for (guint i = 0; i < origins->len; i++) {
        const mb_result_source *origin = origins->pdata[i];
        /* The store, which is no file, has the winners of every run. */
        allowed |= !g_file_test(origin->file, G_FILE_TEST_EXISTS) ||
                   mb_report_folder_check(folder, origin->file, NULL);
        altered |= *origin->label || *origin->filter;
        g_autofree char *run = mb_result_source_identity(origin, folder);
        g_string_append(runs, run);
    }
    allowed &= (origins->len == 1 && !altered) || !g_str_equal(kind, MB_REPORT_KIND);
    return allowed || mb_report_folder_check(folder, NULL, error)
               ? mb_output_open_in_turn(folder, kind, runs->str, mb_standard_error, error)
               : NULL;
}
