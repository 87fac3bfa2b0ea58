#include "bench/winner.h"

#include "bench/command_line.h"
#include "bench/progress.h"
#include "bench/tuning.h"
#include "engine/tune/check.h"
#include "engine/tune/stored.h"

#include <stdio.h>

static const double BRIEF_BUDGET = 12;
static const char TUNING_COMMAND[] = "tuning_command";

static bool take_record(void *display, json_t *record, const mb_tuner_job *job, mb_error *error)
{
    (void)error;
    mb_display_record(display, record, job);
    if (mb_is(record, "cause", "device") || mb_is(record, "cause", "store")) {
        mb_display_clear(display);
        fprintf(stderr, "%s\n", mb_text(record, "text"));
    }
    return true;
}

static void take_progress(void *display, const mb_progress *progress)
{
    mb_display_progress(display, progress);
}

void mb_note_tuning_command(mb_config *config, const char *path, const mb_arguments *arguments)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, mb_argv[0]);
    g_ptr_array_add(words, "tune");
    g_ptr_array_add(words, (char *)path);
    if (arguments->device) {
        g_ptr_array_add(words, "--device");
        g_ptr_array_add(words, arguments->device);
    }
    for (char **set = arguments->sets; set && *set; set++) {
        g_ptr_array_add(words, "--set");
        g_ptr_array_add(words, *set);
    }
    g_ptr_array_add(words, NULL);
    g_autofree char *command = mb_command_line((char *const *)words->pdata);
    json_object_set_new(config->values, TUNING_COMMAND, mb_json_string(command));
}

static json_t *stored_knobs(const mb_tuning *tuning, const mb_tuner_job *job, const json_t *values)
{
    g_auto(mb_stored) stored = mb_stored_variant(&tuning->worker, job);
    for (guint i = 0; i < stored.failures->len; i++)
        fprintf(stderr, "%s\n", (const char *)stored.failures->pdata[i]);
    const char *command = mb_text(values, TUNING_COMMAND);
    if (stored.origin)
        fprintf(stderr,
                "Borrowing %s: it is verified here on %s. To tune for this problem, run %s\n",
                stored.origin, job->device->label,
                *command ? command : "'muca-bench tune' on its config");
    else if (stored.knobs)
        fprintf(stderr, "Using the stored variant, tuned on %s, for %s\n", stored.date,
                job->device->label);
    return json_deep_copy(stored.knobs);
}

static json_t *tuned_knobs(mb_tuner *tuner, const mb_tuner_job *job, mb_display *display,
                           mb_error *error)
{
    fprintf(stderr,
            "No variant is stored that serves this device and problem: tuning for about %g s\n",
            BRIEF_BUDGET);
    bool ok = mb_tuner_run(tuner, error);
    mb_display_clear(display);
    const json_t *winner = mb_job_decided(job, "winner");
    if (ok && !winner)
        mb_fail(error, "no verified variant for %s on %s: %s. 'muca-bench verify' tells more",
                job->label, job->device->label, mb_job_trouble(job));
    if (!ok || !winner)
        return NULL;
    fprintf(stderr, "Using the winner, at %.3g ns/%s%s, on %s\n", mb_real(winner, "ns"),
            job->workload->unit, mb_is(winner, "clock", "host") ? " by the wall clock" : "",
            job->device->label);
    return json_deep_copy(mb_knobs_of(winner));
}

json_t *mb_winner_knobs(const mb_workload *workload, const json_t *space, const json_t *problem,
                        const mb_device *device, const json_t *values, mb_error *error)
{
    json_auto_t *problems = json_pack("[o]", json_deep_copy(problem));
    mb_display display = {0};
    const mb_tuning tuning = {.workload = workload,
                              .problems = problems,
                              .space = space,
                              .devices = &device,
                              .device_count = 1,
                              .budget = BRIEF_BUDGET,
                              .strategy = MB_SEARCH_LEARNING,
                              .worker = mb_own_workers(values),
                              .record = take_record,
                              .progress = take_progress,
                              .context = &display};
    g_autoptr(mb_tuner) tuner = mb_tuner_new(&tuning, error);
    if (!tuner)
        return NULL;
    const mb_tuner_job *job = mb_tuner_jobs(tuner)->pdata[0];
    if (mb_space_size(job->space) == 1) {
        json_auto_t *only = mb_space_knobs(job->space, 0);
        return mb_check_variant(&tuning.worker, job, only, error) ? json_incref(only) : NULL;
    }
    json_t *stored = stored_knobs(&tuning, job, values);
    return stored ? stored : tuned_knobs(tuner, job, &display, error);
}
