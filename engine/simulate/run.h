/* The simulation loop. It asks a method for segments, cuts them into launches, and writes
 * checkpoints. */
#ifndef MB_SIMULATE_RUN_H
#define MB_SIMULATE_RUN_H

#include "engine/parallel/all_devices.h"
#include "engine/simulate/simulation.h"

typedef struct {
    const mb_workload *workload;
    const mb_method *method;
    json_t *problem, *settings; /* as they are stored */
    mb_problem *typed_problem;
    void *typed_settings;
    void *method_data;
    mb_checkpoint checkpoint; /* the state, and all else that a checkpoint holds */
    mb_snapshots snapshots;

    /* These carry over through checkpoints. */
    bool finished;
    mb_segment segment;  /* with the steps that remain */
    uint64_t steps;      /* in all */
    uint64_t counted;    /* since the tallies were cleared */
    double updates;      /* the units of work that the launches have reported */
    double kernel_s;     /* mb_timing's seconds: for each request, the slowest device's */
    double host_clock_s; /* the part of them that the host timed, for lack of credible events */
    double reduction_s;  /* the rest of the requests' time: waking, transfers, messages and sums */
    double wall_s;       /* both, and the host's own work. None counts a suspension */

    bool restored; /* from a checkpoint */

    /* `steps` and the method's `rows_done` at the last checkpoint that this process wrote. */
    uint64_t steps_kept;
    size_t rows_kept;
} mb_run;

/* `problem` comes from mb_simulated_problem; `settings` has a value for each setting. */
mb_run *mb_run_new(const mb_workload *workload, json_t *problem, json_t *settings, mb_error *error);
void mb_run_free(mb_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_run, mb_run_free)

/* What the method is doing, such as "production, 40%". `fraction` gets that part, or NaN. */
GString *mb_run_describe(const mb_run *run, double *fraction);

/* The method's results so far, with the exact ones for comparison. */
mb_findings *mb_run_analyse(const mb_run *run, mb_notice_sink notices, mb_error *error);

/* Whether the run raises the first of the method's `shaping_settings` above its value in a
 * checkpoint with this identity, and `key`, such as "problem.temperatures", is one of those
 * settings. That setting may then differ from the checkpoint's. */
bool mb_run_outgrows(const mb_run *run, const json_t *identity, const char *key);

/* Restore the folder's checkpoint, as mb_checkpoint_restore does, and set `restored` if there is
 * one. */
bool mb_run_restore(mb_run *run, const char *folder, mb_error *error);

typedef struct {
    const char *folder; /* for checkpoints; NULL for none */
    double started;     /* the mb_now time from which `walltime` counts */
    /* Called before every launch, or every few on several devices. Returning false stops the run.
     * May be NULL. When `steps_kept` has grown, it may write results: checkpoints are spaced so
     * that they and this take little of the time. */
    bool (*should_continue)(const mb_run *run, void *data);
    void *data;
    uint64_t most_steps; /* unless 0, the run stops when it has made exactly so many */
} mb_run_control;

/* Run until the simulation is finished, `should_continue` returns false or the walltime is nearly
 * over, and then write a checkpoint. The instance may be any variant of the run's problem, on any
 * device. */
bool mb_run_continue(mb_run *run, mb_instance *instance, const mb_run_control *control,
                     mb_error *error);

/* The same on devices to which the run's state has been distributed. It rebalances them where that
 * saves time, and also stops when mb_all_devices_stop_signal is not 0. */
bool mb_run_on_devices(mb_run *run, mb_all_devices *all_devices, const mb_run_control *control,
                       mb_error *error);

#endif
