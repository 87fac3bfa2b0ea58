/* The plan of a run, and how its budget is shared among the devices. */
#include "engine/base/clock.h"
#include "engine/parallel/tuning_turns.h"
#include "engine/tune/schedule/private.h"

/* The share of a device's time that goes to the finals, and the bounds on one job's part of it. */
static const double FINALS_SHARE = 0.16;
static const double LEAST_FINALS = 4;
static const double MOST_FINALS = 30;

static void free_job(void *job)
{
    mb_job_free(job);
}

/* The settings that differ between these problems, as keys. */
static json_t *varying_settings(const json_t *problems)
{
    json_t *varying = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_array_get(problems, 0), name, value)
        for (size_t i = 1; i < json_array_size(problems); i++)
            if (!json_equal(json_object_get(json_array_get(problems, i), name), value))
                json_object_set(varying, name, value);
    return varying;
}

/* A problem's first setting, and those that vary. */
static char *label_of(const json_t *problem, const json_t *varying)
{
    GString *label = g_string_new("");
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)problem, name, value) {
        g_autofree char *text = mb_json_text(value);
        if (label->len == 0 || json_object_get(varying, name))
            g_string_append_printf(label, "%s%s=%s", label->len ? " " : "", name, text);
    }
    return g_string_free(label, FALSE);
}

/* `method` is NULL for a floor. */
static mb_tuner_job *new_job(const mb_tuner *tuner, const mb_ranked_workload *method,
                             const mb_workload *workload, const json_t *problem,
                             const mb_device *device, mb_error *error)
{
    for (guint i = tuner->jobs->len; i-- > 0;) {
        const mb_tuner_job *other = tuner->jobs->pdata[i];
        if (other->method == method && other->workload == workload)
            return mb_job_like(other, problem, device, error);
    }
    json_auto_t *space =
        method ? json_incref((json_t *)method->space) : tuner->tuning->floor_space(workload, error);
    return space ? mb_job_new(workload, problem, space, device, error) : NULL;
}

static mb_tuner_job *add_job(mb_tuner *tuner, const mb_ranked_workload *method,
                             const mb_workload *workload, const json_t *problem,
                             const mb_device *device, mb_error *error)
{
    mb_tuner_job *job = new_job(tuner, method, workload, problem, device, error);
    if (job) {
        job->id = tuner->jobs->len;
        job->method = method;
        g_ptr_array_add(tuner->jobs, job);
    }
    return job;
}

static mb_tuner_job *floor_job(mb_tuner *tuner, const mb_tuner_job *bounded, const mb_floor *floor,
                               mb_error *error)
{
    for (guint i = 0; i < tuner->jobs->len; i++) {
        mb_tuner_job *job = tuner->jobs->pdata[i];
        if (job->floor_of && job->device == bounded->device && job->workload == floor->workload &&
            json_equal(job->problem, floor->problem))
            return job;
    }
    mb_tuner_job *job =
        add_job(tuner, NULL, floor->workload, floor->problem, bounded->device, error);
    if (job) {
        job->floor_of = bounded;
        job->label = g_strconcat(floor->name, " floor", NULL);
    }
    return job;
}

static bool add_floors(mb_tuner *tuner, mb_tuner_job *job, mb_error *error)
{
    mb_floor floors[MB_MAX_FLOORS];
    if (!tuner->tuning->floor_space || !job->workload->floors)
        return true;
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    g_autoptr(mb_problem) typed = mb_problem_new(job->workload, problem);
    job->floor_count = job->workload->floors(typed, job->device, floors);
    bool ok = true;
    for (size_t i = 0; i < job->floor_count; i++) {
        job->floors[i].name = floors[i].name;
        job->floors[i].skipped_by = floors[i].skipped_by;
        job->floors[i].scale = floors[i].scale;
        job->floors[i].job = ok ? floor_job(tuner, job, &floors[i], error) : NULL;
        ok = job->floors[i].job != NULL;
        json_decref(floors[i].problem);
    }
    return ok;
}

static bool skip(mb_tuner *tuner, const mb_workload *workload, const json_t *problem,
                 const char *label, const mb_device *device)
{
    mb_error reason = {0};
    if (mb_workload_supported(workload, problem, device, &reason))
        return false;
    g_autofree char *text =
        g_strdup_printf("%s is skipped on %s. %s", label, device->label, reason.text);
    json_array_append_new(tuner->skipped, mb_json_string(text));
    return true;
}

static bool plan_problem(mb_tuner *tuner, const mb_ranked_workload *method, const json_t *problem,
                         const json_t *varying, const mb_device *device, mb_error *error)
{
    g_autofree char *settings = label_of(problem, varying);
    g_autofree char *label =
        method->name ? g_strconcat(method->name, ", ", settings, NULL) : g_strdup(settings);
    if (skip(tuner, method->workload, problem, label, device))
        return true;
    mb_tuner_job *job = add_job(tuner, method, method->workload, problem, device, error);
    if (!job)
        return mb_error_prefix(error, "%s on %s: ", label, device->label);
    job->label = g_steal_pointer(&label);
    if (tuner->tuning->retime)
        mb_plan_retiming(job);
    return true;
}

/* Methods take turns, so that the time that small problems leave goes to the large ones of all. */
static bool plan_device(mb_tuner *tuner, const mb_device *device, mb_error *error)
{
    guint first = tuner->jobs->len;
    json_auto_t *varying = json_array();
    for (size_t m = 0; m < tuner->method_count; m++)
        json_array_append_new(varying, varying_settings(tuner->methods[m].problems));
    for (size_t i = 0; i < tuner->problem_count; i++)
        for (size_t m = 0; m < tuner->method_count; m++) {
            const json_t *problem = json_array_get(tuner->methods[m].problems, i);
            const mb_device *own = tuner->methods[m].device;
            if (problem && (!own || own == device) &&
                !plan_problem(tuner, &tuner->methods[m], problem, json_array_get(varying, m),
                              device, error))
                return false;
        }
    for (guint next = first, end = tuner->jobs->len; next < end; next++)
        if (!add_floors(tuner, tuner->jobs->pdata[next], error))
            return false;
    return true;
}

mb_tuner *mb_tuner_new(const mb_tuning *tuning, mb_error *error)
{
    g_autoptr(mb_tuner) tuner = g_new0(mb_tuner, 1);
    g_rec_mutex_init(&tuner->callback_lock);
    tuner->tuning = tuning;
    tuner->end = mb_now() + tuning->budget;
    tuner->jobs = g_ptr_array_new_with_free_func(free_job);
    tuner->skipped = tuning->skipped ? json_deep_copy(tuning->skipped) : json_array();
    tuner->only_method = (mb_ranked_workload){
        .workload = tuning->workload, .problems = tuning->problems, .space = tuning->space};
    tuner->methods = tuning->methods ? tuning->methods : &tuner->only_method;
    tuner->method_count = tuning->methods ? tuning->method_count : 1;
    for (size_t i = 0; i < tuner->method_count; i++)
        tuner->problem_count += json_array_size(tuner->methods[i].problems);
    for (size_t i = 0; i < tuning->device_count; i++)
        if (!plan_device(tuner, tuning->devices[i], error))
            return NULL;
    if (tuner->jobs->len == 0 && json_array_size(tuner->skipped) > 0) {
        mb_refuse(error, "nothing is left to run: %s",
                  json_string_value(json_array_get(tuner->skipped, 0)));
        return NULL;
    }
    tuner->headers = mb_header_records(tuning, tuner->jobs, error);
    return tuner->headers ? g_steal_pointer(&tuner) : NULL;
}

void mb_tuner_free(mb_tuner *tuner)
{
    if (!tuner)
        return;
    g_ptr_array_unref(tuner->jobs);
    json_decref(tuner->skipped);
    json_decref(tuner->headers);
    g_rec_mutex_clear(&tuner->callback_lock);
    g_free(tuner);
}

const GPtrArray *mb_tuner_jobs(const mb_tuner *tuner)
{
    return tuner->jobs;
}

const json_t *mb_tuner_skipped(const mb_tuner *tuner)
{
    return tuner->skipped;
}

static GPtrArray *open_jobs(const mb_tuner *tuner, const mb_device *device)
{
    GPtrArray *open = g_ptr_array_new();
    for (guint i = 0; i < tuner->jobs->len; i++) {
        mb_tuner_job *job = tuner->jobs->pdata[i];
        if (job->device == device && !job->verdict)
            g_ptr_array_add(open, job);
    }
    return open;
}

static void set_aside_finals(mb_device_tuner *device_tuner, double end)
{
    const mb_tuning *tuning = device_tuner->tuning;
    double per_job = (tuning->budget - mb_time_to_solution_budget(device_tuner, tuning->budget)) /
                     (double)(device_tuner->tuner->turns * device_tuner->tuner->problem_count);
    device_tuner->finals_seconds =
        CLAMP(FINALS_SHARE * per_job, MIN(LEAST_FINALS, per_job / 3), MOST_FINALS);
    device_tuner->time_to_solution_seconds =
        mb_time_to_solution_budget(device_tuner, end - mb_now());
    device_tuner->end = end;
    device_tuner->search_end = end - device_tuner->time_to_solution_seconds;
    device_tuner->tuning_seconds = device_tuner->search_end - mb_now();
    for (guint i = 0; i < device_tuner->jobs->len; i++) {
        const mb_tuner_job *job = device_tuner->jobs->pdata[i];
        device_tuner->search_end -=
            device_tuner->finals_seconds * (job->floor_of ? MB_FLOOR_FINALS : 1);
        device_tuner->search_end -= mb_tradeoffs_seconds(device_tuner, job);
    }
}

static void tune_device(void *context, const mb_device *device, double end)
{
    mb_tuner *tuner = context;
    const mb_tuning *tuning = tuner->tuning;
    g_autoptr(GPtrArray) jobs = open_jobs(tuner, device);
    g_autoptr(mb_client) client = mb_client_new(&tuning->worker, device, true);
    g_autoptr(mb_build_pool) build_pool = mb_build_pool_new(&tuning->worker, device);
    mb_device_tuner device_tuner = {.tuner = tuner,
                                    .tuning = tuning,
                                    .device = device,
                                    .jobs = jobs,
                                    .client = client,
                                    .build_pool = build_pool};
    set_aside_finals(&device_tuner, end);
    if (jobs->len == 0 || !mb_start_worker(&device_tuner))
        return;
    if (tuning->retime)
        mb_run_retiming_stages(&device_tuner);
    else
        mb_run_search_stages(&device_tuner);
    mb_hold_finals(&device_tuner);
}

static void tune_all_devices(mb_tuner *tuner)
{
    const size_t count = tuner->tuning->device_count;
    g_autofree mb_scheduled_device *devices = g_new0(mb_scheduled_device, count);
    for (size_t i = 0; i < count; i++)
        devices[i].device = tuner->tuning->devices[i];
    tuner->turns = mb_schedule_devices(devices, count);
    mb_work_in_turns(devices, count, tuner->end, tune_device, tuner);
}

bool mb_tuner_run(mb_tuner *tuner, mb_error *error)
{
    size_t i = 0;
    json_t *header = NULL;
    json_array_foreach (tuner->headers, i, header)
        mb_emit_record(tuner, NULL, json_incref(header));
    json_array_clear(tuner->headers);
    json_t *text = NULL;
    json_array_foreach (tuner->skipped, i, text)
        mb_emit_record(
            tuner, NULL,
            json_pack("{ss sn ss sO}", "type", "warning", "job", "cause", "skipped", "text", text));
    for (i = 0; i < tuner->jobs->len; i++)
        tuner->end -= ((const mb_tuner_job *)tuner->jobs->pdata[i])->elapsed;
    tune_all_devices(tuner);
    if (tuner->error.fault && error)
        *error = tuner->error;
    return !tuner->error.fault;
}
