#include "engine/simulate/run.h"

#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/simulate/walltime.h"

#include <math.h>

/* A checkpoint comes sooner than `checkpoint_every` only after so many times its own cost: when
 * rows have become final, or early in a run. */
enum { COSTS_FOR_ROWS = 20, COSTS_FOR_EARLY = 50 };
static const double FIRST_CHECKPOINT = 1; /* seconds */

typedef struct {
    mb_run *run;
    mb_all_devices *all_devices;
    const mb_run_control *control;
    unsigned roles_to_load; /* the roles that the next request must load */
    double clock;           /* mb_all_devices_clock, when wall_s was last brought up to date */

    /* The values of wall_s when this loop began, and at its last checkpoint. */
    double began, checkpointed;

    /* The seconds of the last checkpoint, of the longest `should_continue` since, and of the
     * longest launch. */
    double checkpoint_s, callback_s, launch_s;
} loop;

static void add_members(json_t *identity, const char *section, const json_t *members)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)members, name, value) {
        g_autofree char *key = g_strconcat(section, ".", name, NULL);
        json_object_set(identity, key, value);
    }
}

static json_t *identity_of(const mb_run *run)
{
    static const mb_setting own[] = {MB_RUN_SETTINGS};
    json_auto_t *settings = json_copy(run->settings);
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        json_object_del(settings, own[i].name);
    json_t *identity = json_pack("{ss}", "workload", run->workload->name);
    add_members(identity, "problem", run->problem);
    add_members(identity, "simulation", settings);
    return identity;
}

static bool is_default(const mb_setting *setting, const json_t *value)
{
    g_autofree char *text = mb_json_text(value);
    double number = 0;
    const char *assumed = setting->formerly ? setting->formerly : setting->fallback;
    return assumed && (g_str_equal(text, assumed) ||
                       (json_is_number(value) && mb_parse_real(assumed, &number, NULL) &&
                        number == json_number_value(value)));
}

/* Note which settings a resumed run may change. A checkpoint that was written before a setting
 * existed ran with the setting's `formerly`, or else with its default. */
static void describe_settings(mb_checkpoint *kept, const char *section, const mb_setting *settings)
{
    for (; settings && settings->name; settings++) {
        g_autofree char *key = g_strconcat(section, ".", settings->name, NULL);
        json_t *value = json_object_get(kept->identity, key);
        if (value && settings->changeable)
            json_object_set(kept->changeable, key, value);
        if (value && is_default(settings, value))
            json_object_set(kept->defaults, key, value);
    }
}

static mb_stage stage_of(const mb_run *run)
{
    return run->method->stage ? run->method->stage(run->method_data) : (mb_stage){0};
}

mb_run *mb_run_new(const mb_workload *workload, json_t *problem, json_t *settings, mb_error *error)
{
    const mb_simulation *simulation = workload->simulation;
    g_autoptr(mb_run) run = g_new(mb_run, 1);
    *run = (mb_run){workload,
                    simulation->method,
                    json_incref(problem),
                    json_incref(settings),
                    mb_problem_new(workload, problem),
                    .typed_settings = mb_simulation_values(simulation, settings)};
    mb_checkpoint *kept = &run->checkpoint;
    kept->identity = identity_of(run);
    kept->changeable = json_object();
    kept->defaults = json_object();
    describe_settings(kept, "problem", workload->settings);
    describe_settings(kept, "simulation", simulation->settings);
    kept->state = mb_blank_state(run->typed_problem, MB_EVERYTHING, error);
    if (kept->state)
        run->method_data = simulation->create(run->typed_problem, run->typed_settings, kept, error);
    run->snapshots = (mb_snapshots){simulation->snapshots, run->typed_problem,
                                    .walkers = (uint64_t)mb_int(settings, "lattices")};
    return run->method_data && mb_snapshots_init(&run->snapshots, stage_of(run), kept, error)
               ? g_steal_pointer(&run)
               : NULL;
}

void mb_run_free(mb_run *run)
{
    if (!run)
        return;
    if (run->method_data)
        run->method->destroy(run->method_data);
    mb_checkpoint_clear(&run->checkpoint);
    mb_problem_free(run->typed_problem);
    g_free(run->typed_settings);
    json_decref(run->problem);
    json_decref(run->settings);
    g_free(run);
}

GString *mb_run_describe(const mb_run *run, double *fraction)
{
    *fraction = NAN;
    g_autofree char *what = run->method->describe(run->method_data, run->segment.steps, fraction);
    GString *text = g_string_new(what);
    if (isfinite(*fraction))
        g_string_append_printf(text, ", %.0f%%", 100 * *fraction);
    return text;
}

mb_findings *mb_run_analyse(const mb_run *run, mb_notice_sink notices, mb_error *error)
{
    const mb_simulation *simulation = run->workload->simulation;
    g_autoptr(mb_findings) findings = mb_findings_new();
    findings->notices = notices;
    run->method->analyse(run->method_data, findings);
    if (run->finished)
        mb_snapshots_report(&run->snapshots, stage_of(run), run->steps, findings);
    const mb_transition_kind kind = simulation->transition_of
                                        ? simulation->transition_of(run->typed_problem)
                                        : simulation->transition;
    json_object_set_new(findings->summary, "transition", json_string(mb_transition_names[kind]));
    return !simulation->compare || simulation->compare(run->typed_problem, findings, error)
               ? g_steal_pointer(&findings)
               : NULL;
}

static json_t *notes_of(const mb_run *run)
{
    return json_pack("{sb sI si sI sI sf sf sf sf sf}", "finished", run->finished, "left",
                     (json_int_t)run->segment.steps, "save", (int)run->segment.save, "steps",
                     (json_int_t)run->steps, "counted", (json_int_t)run->counted, "updates",
                     run->updates, "kernel_s", run->kernel_s, "host_clock_s", run->host_clock_s,
                     "reduction_s", run->reduction_s, "wall_s", run->wall_s);
}

/* Plan the next segment. Returns the roles that the next request must load. */
static unsigned plan_segment(mb_run *run)
{
    run->segment = run->method->next(run->method_data);
    run->finished = run->segment.steps == 0;
    if (run->segment.load & MB_TALLY) {
        mb_state_clear_tallies(run->checkpoint.state);
        run->counted = 0;
    }
    return run->segment.load;
}

static bool restore(mb_run *run, const char *folder, mb_error *error)
{
    if (!mb_checkpoint_restore(&run->checkpoint, folder, &run->restored, error))
        return false;
    const json_t *notes = run->checkpoint.notes;
    run->finished = mb_flag(notes, "finished");
    run->segment = (mb_segment){.steps = (uint64_t)mb_int(notes, "left"),
                                .save = (unsigned)mb_int(notes, "save")};
    run->steps = (uint64_t)mb_int(notes, "steps");
    run->counted = (uint64_t)mb_int(notes, "counted");
    run->updates = json_object_get(notes, "updates") /* format 1 does not store them */
                       ? mb_real(notes, "updates")
                       : (double)run->steps * (double)run->typed_problem->walkers *
                             (double)run->typed_problem->work;
    run->kernel_s = mb_real(notes, "kernel_s");
    run->host_clock_s = mb_real(notes, "host_clock_s");
    run->reduction_s = mb_real(notes, "reduction_s");
    run->wall_s = mb_real(notes, "wall_s");
    if (!run->restored || !run->method->resume)
        return true;
    if (!run->method->resume(run->method_data, &run->checkpoint, &run->segment, error))
        return false;
    run->finished = false;
    if (run->segment.steps == 0)
        plan_segment(run);
    return true;
}

bool mb_run_outgrows(const mb_run *run, const json_t *identity, const char *key)
{
    const char *const *shaping = run->workload->simulation->shaping_settings;
    return shaping && g_strv_contains(shaping, key) && json_object_get(identity, *shaping) &&
           mb_int(run->checkpoint.identity, *shaping) > mb_int(identity, *shaping);
}

/* A copy of a section's values, with the recorded ones in place of those for which mb_run_outgrows
 * holds. */
static json_t *as_recorded(const mb_run *run, const json_t *identity, const char *section,
                           json_t *values)
{
    json_t *former = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (values, name, value) {
        g_autofree char *key = g_strconcat(section, ".", name, NULL);
        json_object_set(former, name,
                        mb_run_outgrows(run, identity, key) ? json_object_get(identity, key)
                                                            : value);
    }
    return former;
}

bool mb_run_restore(mb_run *run, const char *folder, mb_error *error)
{
    const char *const *shaping = run->workload->simulation->shaping_settings;
    json_auto_t *identity = shaping ? mb_checkpoint_identity(folder) : NULL;
    if (!identity || !mb_run_outgrows(run, identity, *shaping))
        return restore(run, folder, error);
    json_auto_t *problem = as_recorded(run, identity, "problem", run->problem);
    json_auto_t *settings = as_recorded(run, identity, "simulation", run->settings);
    g_autoptr(mb_run) earlier = mb_run_new(run->workload, problem, settings, error);
    if (!earlier || !restore(earlier, folder, error))
        return false;
    run->method->inherit(run->method_data, earlier->method_data);
    run->restored = true;
    return true;
}

/* What wall_s would be if it were brought up to date. */
static double elapsed(const loop *self)
{
    return self->run->wall_s + mb_all_devices_clock(self->all_devices) - self->clock;
}

static size_t rows_done(const mb_run *run)
{
    return run->method->rows_done ? run->method->rows_done(run->method_data) : 0;
}

/* Carry out one request. Tallies are audited before they reach the method or a checkpoint. */
static bool work(loop *self, uint64_t steps, unsigned save, mb_error *error)
{
    mb_run *run = self->run;
    const double began = elapsed(self);
    mb_request_elapsed took = {0};
    if (!mb_all_devices_work(self->all_devices, (mb_step_request){self->roles_to_load, steps, save},
                             &took, error))
        return false;
    self->roles_to_load = 0;
    run->segment.steps -= steps;
    run->steps += steps;
    run->counted += steps;
    run->updates += took.work;
    run->kernel_s += took.kernel_s;
    run->host_clock_s += took.host_clock_s;
    run->reduction_s += fmax(took.wall_s - took.kernel_s, 0);
    run->wall_s = began + took.wall_s;
    self->clock = mb_all_devices_clock(self->all_devices);
    if (!(save & MB_TALLY) ||
        mb_audit(run->typed_problem, run->checkpoint.state, run->counted, error))
        return true;
    mb_error_prefix(error, "the device miscounted: ");
    return mb_error_add_remedy(error, "Use another variant or device");
}

static bool save_all(loop *self, mb_error *error)
{
    return work(self, 0, MB_LATTICE | MB_SUMMARY | MB_TALLY, error);
}

static bool checkpoint(loop *self, mb_error *error)
{
    mb_run *run = self->run;
    const double began = elapsed(self);
    if (!save_all(self, error))
        return false;
    json_decref(run->checkpoint.notes);
    run->checkpoint.notes = notes_of(run);
    if (self->control->folder &&
        !mb_checkpoint_write(&run->checkpoint, self->control->folder, error))
        return false;
    run->steps_kept = run->steps;
    run->rows_kept = rows_done(run);
    self->callback_s = 0;
    self->checkpointed = elapsed(self);
    self->checkpoint_s = self->checkpointed - began;
    return true;
}

static bool launch(loop *self, mb_error *error)
{
    mb_run *run = self->run;
    const double began = elapsed(self);
    uint64_t steps = MIN(run->segment.steps, mb_all_devices_steps_per_request(self->all_devices));
    if (self->control->most_steps)
        steps = MIN(steps, self->control->most_steps - run->steps);
    bool ends = steps == run->segment.steps;
    const unsigned kept = ends && mb_snapshots_due(&run->snapshots, stage_of(run)) ? MB_LATTICE : 0;
    if (!work(self, steps, ends ? run->segment.save | MB_SUMMARY | kept : 0, error))
        return false;
    if (kept)
        mb_snapshots_keep(&run->snapshots, stage_of(run), run->steps);
    if (ends)
        self->roles_to_load |= plan_segment(run);
    self->launch_s = fmax(self->launch_s, elapsed(self) - began);
    return true;
}

static bool rebalance(loop *self, mb_error *error)
{
    if (!save_all(self, error))
        return false;
    self->roles_to_load = MB_EVERYTHING;
    return mb_all_devices_distribute(self->all_devices, self->run->checkpoint.state, error);
}

/* Leaves room for a launch like the longest, and for a checkpoint that is slower than the last. */
static bool out_of_time(const loop *self)
{
    double last = mb_walltime_last_launch(self->run->settings, self->control->started);
    return last && mb_now() + self->launch_s + 3 * (self->checkpoint_s + self->callback_s) >= last;
}

/* The intervals double up to `checkpoint_every`, so that a job that is killed early keeps about
 * half of its work. With a walltime the first checkpoint comes at once, which shows how long the
 * last will take. It also comes at once on several devices, since any of them may be lost. */
static double checkpoint_interval(const loop *self)
{
    const mb_run *run = self->run;
    const double cost = self->checkpoint_s + self->callback_s;
    if (self->checkpoint_s == 0 &&
        (mb_real(run->settings, "walltime") > 0 || mb_all_devices_count(self->all_devices) > 1))
        return 0;
    double interval = fmax(self->checkpointed - self->began, FIRST_CHECKPOINT);
    interval = fmax(interval, COSTS_FOR_EARLY * cost);
    if (rows_done(run) != run->rows_kept)
        interval = COSTS_FOR_ROWS * cost;
    return fmin(interval, mb_real(run->settings, "checkpoint_every"));
}

static bool checkpoint_due(const loop *self)
{
    return self->control->folder && elapsed(self) - self->checkpointed >= checkpoint_interval(self);
}

static bool keeps_running(loop *self)
{
    const mb_run_control *control = self->control;
    const double began = elapsed(self);
    bool running =
        !self->run->finished && !mb_all_devices_stop_signal(self->all_devices) &&
        (!control->most_steps || self->run->steps < control->most_steps) &&
        (!control->should_continue || control->should_continue(self->run, control->data));
    self->callback_s = fmax(self->callback_s, elapsed(self) - began);
    return running;
}

bool mb_run_on_devices(mb_run *run, mb_all_devices *all_devices, const mb_run_control *control,
                       mb_error *error)
{
    if (run->finished)
        return true;
    loop self = {run,
                 all_devices,
                 control,
                 MB_EVERYTHING,
                 mb_all_devices_clock(all_devices),
                 .began = run->wall_s,
                 .checkpointed = run->wall_s};
    if (run->segment.steps == 0)
        plan_segment(run);
    while (keeps_running(&self)) {
        if (!launch(&self, error))
            return false;
        if (run->finished || out_of_time(&self))
            break;
        if ((checkpoint_due(&self) && !checkpoint(&self, error)) ||
            (mb_all_devices_need_rebalance(all_devices) && !rebalance(&self, error)))
            return false;
    }
    return checkpoint(&self, error);
}

bool mb_run_continue(mb_run *run, mb_instance *instance, const mb_run_control *control,
                     mb_error *error)
{
    g_autoptr(mb_all_devices) all_devices =
        mb_all_devices_new(mb_local_devices_of(instance), NULL, NULL);
    return mb_all_devices_distribute(all_devices, run->checkpoint.state, error) &&
           mb_run_on_devices(run, all_devices, control, error);
}
