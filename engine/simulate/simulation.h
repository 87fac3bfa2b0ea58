/* The contract between the engine and a Monte Carlo method.
 *
 * A simulation is a series of *segments*: steps during which the host does nothing. Between two,
 * the method reads and changes the state. All that it remembers lies in its checkpoint, and none of
 * its choices depends on a clock, so a run may be cut anywhere and still gives the same bits. */
#ifndef MB_SIMULATE_SIMULATION_H
#define MB_SIMULATE_SIMULATION_H

#include "engine/simulate/checkpoint.h"
#include "engine/simulate/findings.h"
#include "engine/workload/workload.h"

typedef struct {
    uint64_t steps; /* 0 ends the simulation */
    unsigned load;  /* the roles that the method has changed. MB_TALLY starts the tallies at zero */
    unsigned save;  /* the roles that it will read afterwards, besides MB_SUMMARY */
} mb_segment;

/* The loop's own settings, which never change the answer. Every method's table includes them. */
#define MB_RUN_SETTINGS                                                               \
  {"checkpoint_every", MB_SECONDS, "5m", 0, 1e9, .help = "time between checkpoints"}, \
  {                                                                                   \
    "walltime", MB_SECONDS, "none", 1, 1e9, "none",                                   \
        .help = "write a checkpoint and stop before this much time has passed"        \
  }

typedef struct {
    const mb_workload *workload;
    const mb_setting *settings;
    /* The settings that a resumed run may change, as `resume` applies them or only `analyse` reads
     * them. One of the problem's is named as "problem.beta". Ends with NULL, and may be NULL. */
    const char *const *changeable_settings;

    /* The problem that the method runs, with a fixed number of walkers, from the user's. An error
     * starts with the key at fault, such as "simulation.energy_min", and a colon. */
    json_t *(*problem)(const json_t *given, const json_t *settings, mb_error *error);

    /* Delete, from copies for the record, the keys that others have overridden. May be NULL. */
    void (*drop_unused)(json_t *problem, json_t *settings);

    /* Put the first state and the method's arrays in `kept`, and return the method's own data.
     * The arguments outlive it. */
    void *(*create)(const json_t *problem, const json_t *settings, mb_checkpoint *kept,
                    mb_error *error);

    /* Before the first segment, take the start from the text of the file that the setting
     * `start_setting` names, if it names one. An error starts with a line number and a colon. */
    const char *start_setting; /* NULL if the method reads no file */
    bool (*start_from)(void *method, const char *text, mb_error *error);

    /* After `kept` has been read from a file: apply the settings that differ from its `recorded`
     * ones, and migrate an earlier format. `under_way` is what remains of the last segment, and may
     * be changed. If it has no steps, `next` is called, also for a run that had finished. An error
     * starts with the key at fault. May be NULL. */
    bool (*resume)(void *method, const mb_checkpoint *kept, mb_segment *under_way, mb_error *error);

    /* The settings that shape the state, named with their sections. The first is a count, such as
     * the number of temperatures of a ladder. If a resumed run raises it, they may all change. The
     * run then begins anew, and `inherit` copies what is to be kept from `earlier`, which has
     * resumed the checkpoint with the recorded settings. Both may be NULL. */
    const char *const *shaping_settings;
    void (*inherit)(void *method, const void *earlier);

    /* Process the results of the segment that has ended, if any, and plan the next. */
    mb_segment (*next)(void *method);

    /* What is going on, in a few words, when `left` steps of the segment remain. Release with
     * g_free. `fraction` receives how much of that is done, or NaN. */
    char *(*describe)(const void *method, uint64_t left, double *fraction);

    /* A count that grows whenever a row of `thermo` becomes final. May be NULL. */
    size_t (*rows_done)(const void *method);

    /* Compute the results, after the last segment. If there is a `rows_done` it is also called
     * earlier, and then gives only the rows that are final. */
    void (*analyse)(const void *method, mb_findings *findings);

    void (*destroy)(void *method);
} mb_simulation;

#endif
