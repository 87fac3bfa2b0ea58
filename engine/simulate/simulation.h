/* The contract between the engine and a Monte Carlo method.
 *
 * A simulation is a series of *segments*: steps during which the host does nothing. Between two,
 * the method reads and changes the state. All that it remembers lies in its checkpoint, and none of
 * its choices depends on a clock, so a run may be cut anywhere and still gives the same bits. */
#ifndef MB_SIMULATE_SIMULATION_H
#define MB_SIMULATE_SIMULATION_H

#include "engine/simulate/checkpoint.h"
#include "engine/simulate/findings.h"
#include "engine/simulate/report.h"
#include "engine/simulate/snapshots.h"
#include "engine/simulate/transition.h"
#include "engine/workload/workload.h"

typedef struct {
    uint64_t steps; /* 0 ends the simulation */
    unsigned load;  /* the roles that the method has changed. MB_TALLY starts the tallies at zero */
    unsigned save;  /* the roles that it will read afterwards, besides MB_SUMMARY */
} mb_segment;

/* What `auto` gives a length for which 0 is a valid value. */
#define MB_AUTOMATIC UINT64_MAX
#define MB_OR_AUTOMATIC .words = "auto", .as_word = -1

/* The loop's own settings, which never change the answer. Every method's table includes them. */
/* clang-format off */
#define MB_RUN_SETTINGS                                                                            \
    {"lattices", MB_INTEGER, "0", 0, 1024,                                                         \
     .help = "save the final lattices of this many walkers, as an array and as pictures"},         \
    {"checkpoint_every", MB_SECONDS, "5m", 0, 1e9, .help = "time between checkpoints"},            \
    {"walltime", MB_SECONDS, "none", 1, 1e9, "none",                                               \
     .help = "write a checkpoint and stop before this much time has passed"}
/* clang-format on */

/* Whether a resumed run has changed a member of its settings, and the value that was recorded. */
#define MB_CHANGED(kept, type, name) \
  mb_checkpoint_differs(kept, ((void)MB_KEY(type, name), "simulation." #name))
#define MB_RECORDED_REAL(kept, type, name) \
  mb_real((kept)->recorded, ((void)MB_KEY(type, name), "simulation." #name))

/* How the length of a finished run depends on its number of walkers. To reach the same errors with
 * w walkers, each would make about `fixed` + max(`least`, `shared` / w) steps. */
typedef struct {
    double fixed;  /* steps of each walker before production, such as a pilot and thermalisation */
    double shared; /* steps of production that all walkers together need */
    double least;  /* steps of production that each walker makes, however many there are */

    /* The counts for which that holds and which `create` accepts; 0 for no limit. Those that `fix`
     * or the workload's `check` refuses need not be excluded. */
    uint64_t fewest_walkers, most_walkers;

    /* A `simulation` setting that the user must scale with each walker's production, and its value
     * in this run. NULL if the method adapts the production itself. */
    const char *length_setting;
    uint64_t length;

    /* The `simulation.target_error` that a run needs to reach the same errors, or 0. */
    double target_error;
} mb_step_split;

/* A Monte Carlo method. The functions get the data that a simulation's `create` has returned. */
typedef struct {
    const mb_method_report *report;

    /* Settings that no config offers, but a command may set. May be NULL. */
    const mb_setting *internal_settings;

    /* Before the first segment, take the start from the text of the file that the setting
     * `start_setting` names, if it names one. An error's place is a line number. */
    const char *start_setting; /* NULL if the method reads no file */
    bool (*start_from)(void *method, const char *text, mb_error *error);

    /* After `kept` has been read from a file: apply the settings that differ from its `recorded`
     * ones, and migrate an earlier format. `under_way` is what remains of the last segment, and may
     * be changed. If it has no steps, `next` is called, also for a run that had finished. An error
     * has the key at fault. May be NULL. */
    bool (*resume)(void *method, const mb_checkpoint *kept, mb_segment *under_way, mb_error *error);

    /* For a simulation's `shaping_settings`: copy what is to be kept from `earlier`, which has
     * resumed the checkpoint with the recorded settings. */
    void (*inherit)(void *method, const void *earlier);

    /* Process the results of the segment that has ended, if any, and plan the next. */
    mb_segment (*next)(void *method);

    /* What is going on, in a few words, when `left` steps of the segment remain. Release with
     * g_free. `fraction` receives how much of that is done, or NaN. */
    char *(*describe)(const void *method, uint64_t left, double *fraction);

    /* A count that grows whenever a row of `thermo` becomes final. May be NULL. */
    size_t (*rows_done)(const void *method);

    /* The temperatures that the method has given the lattices, for their snapshots. May be NULL. */
    mb_stage (*stage)(const void *method);

    /* Compute the results, after the last segment. If there is a `rows_done` it is also called
     * earlier, and then gives only the rows that are final. */
    void (*analyse)(const void *method, mb_findings *findings);

    /* Add the tables and arrays of single measurements so far, which are written at every
     * checkpoint. A table with the name of an array is its index. May be NULL. */
    void (*add_measurements)(const void *method, mb_findings *findings);

    /* After a run that has finished without a failure, fill in the zeroed `split`. It serves only
     * to tell the user of a quicker number of walkers. Returns false if the method cannot tell what
     * another number would need. May be NULL. */
    bool (*split_steps)(const void *method, mb_step_split *split);

    /* Delete, from copies for the record, the keys that others have overridden. May be NULL. */
    void (*drop_unused)(const mb_problem *problem, const void *settings, json_t *stored_problem,
                        json_t *stored_settings);

    void (*destroy)(void *method);
} mb_method;

/* A method applied to a workload. `settings` below is the struct that its table fills. Errors have
 * the key at fault with its section, such as "simulation.energy_min". */
struct mb_simulation {
    const mb_method *method;
    const void *model; /* for callbacks that serve several simulations */
    const mb_setting *settings;
    size_t settings_size;

    /* How its lattices are saved. If this is NULL, `simulation.lattices` is refused. */
    const mb_snapshot_reader *snapshots;

    /* Turn the user's problem into the one that the method runs, with a number of walkers. */
    bool (*fix)(mb_problem *problem, const void *settings, mb_error *error);

    /* Make the first state of the blank one in `checkpoint`, add the method's arrays, and return
     * the method's own data. The arguments outlive it. */
    void *(*create)(const mb_problem *problem, const void *settings, mb_checkpoint *checkpoint,
                    mb_error *error);

    /* The members below may be NULL. */

    /* The kind of its transition, by the function if that depends on the problem. */
    mb_transition_kind transition;
    mb_transition_kind (*transition_of)(const mb_problem *problem);

    /* Add exact results to the method's, for comparison. */
    bool (*compare)(const mb_problem *problem, mb_findings *findings, mb_error *error);

    /* For merged canonical runs, whose errors may have shrunk to the bias of rounding: the model's
     * `error_factor`, or NaN if that bias withholds the row. */
    double (*rounding_factor)(const mb_problem *problem, double beta, const double *observables,
                              const double *errors);

    /* The settings that shape the state, named with their sections. The first is a count, such as
     * the number of temperatures of a ladder. If a resumed run raises it, they may all change. The
     * run then begins anew, with the method's `inherit`. */
    const char *const *shaping_settings;
};

/* The struct of a simulation's settings, which borrows from `settings`. Release with g_free. */
void *mb_simulation_values(const mb_simulation *simulation, const json_t *settings);

/* The problem that the workload's simulation makes of the user's: a new reference. */
json_t *mb_simulated_problem(const mb_workload *workload, const json_t *given,
                             const json_t *settings, mb_error *error);

#endif
