/* The contract between the engine and a model. docs/adding-a-workload.md is its tutorial.
 *
 * A workload declares four tables: its settings, its knobs, the fields of its state, and its device
 * buffers. The engine fills typed structs from the first two, and allocates, moves and frees the
 * others. The workload supplies the Markov chain twice, as a reference and as kernel launches.
 *
 * A simulation may give each device a range of the walkers, as the same problem with fewer. So a
 * walker's chain depends on its number and never on `walkers`, devices leave MB_SHARED fields as
 * they are, and the tallies of ranges add up. A range begins with a group of a tally's walkers, or
 * lies within one. */
#ifndef MB_WORKLOAD_WORKLOAD_H
#define MB_WORKLOAD_WORKLOAD_H

#include "engine/workload/host.h"
#include "engine/workload/measurements.h"

typedef struct mb_simulation mb_simulation;
typedef struct mb_instance mb_instance;

typedef enum {
    /* Many Markov chains, whose step is one update. They are verified over hundreds of steps. */
    MB_SMALL_WALKERS = 1,

    /* Markov chains whose step is a sweep of a lattice. `walkers: auto` starts from one, and they
     * are verified over few steps, the fewer the larger. */
    MB_LARGE_WALKERS,

    /* No chain: a step is one application to fixed inputs, so each has the same right answer.
     * `reference` and `launch` get one step at a time. The fields are MB_ARRAYs, whose rows take
     * the place of `audit` and `agree`. `work` is that of a whole application, and `walkers` is a
     * number that only tables show. */
    MB_OPERATOR,
} mb_kind;

/* The right answer of an operator on one problem. The verifier frees its parts. */
typedef struct {
    mb_state *results; /* at first a copy of the inputs */
    mb_fields fields;  /* at first the workload's */

    /* These show which elements of an output must be written. Each may stay NULL. */
    mb_instance *reference; /* that made the results */
    const json_t *baseline; /* borrowed knobs. If this variant adds to an output, so may all */
    mb_program *program;    /* of both */
} mb_expectation;

struct mb_workload {
    const char *name;
    const char *summary;
    mb_kind kind;
    const char *unit;                /* of work, such as "flip" */
    const char *source;              /* the embedded kernel file */
    const char *source_text;         /* or else the flattened source itself */
    const void *model;               /* for callbacks that serve several workloads */
    const mb_simulation *simulation; /* NULL if it can only be tuned */

    /* The problem. Members that are marked (optional) may be NULL or 0. */

    const mb_setting *settings; /* with MB_WALKERS_SETTING */
    size_t problem_size;        /* of the struct that they fill */

    /* Fill in what follows from the settings: the rest of that struct, `work` and `needs_fp64`. It
     * is called before `check`, and again whenever a setting has changed (optional). */
    void (*derive)(mb_problem *problem);

    /* Refuse a problem that makes no sense or, if `device` is not NULL, cannot fit on it. The
     * error's key is the setting at fault (optional). */
    bool (*check)(const mb_problem *problem, const mb_device *device, mb_error *error);

    /* The chain on the host. */

    mb_fields (*fields)(const mb_problem *problem);

    /* Make a zeroed state typical of production, for verifying and timing. It depends on the
     * problem alone, and a walker's part of it only on its number (optional). */
    void (*typical)(const mb_problem *problem, mb_state *state);

    /* Advance any state, or a slice of one, in plain C. Afterwards the engine advances its `step`
     * and its MB_COUNTER fields. */
    void (*reference)(const mb_problem *problem, mb_state *state, uint64_t steps);

    /* Check, cheaply, the tallies that `steps` steps have added since they were cleared. The engine
     * has checked the MB_COUNTER fields (optional). */
    bool (*audit)(const mb_problem *problem, const mb_state *state, uint64_t steps,
                  mb_error *error);

    /* Compare the fields with these roles against the reference's. NULL means bit for bit. */
    bool (*agree)(const mb_problem *problem, const mb_state *expected, const mb_state *got,
                  unsigned roles, mb_error *error);

    /* If rounding makes chains diverge quickly, the most steps to verify: 3 or more (optional). */
    uint64_t verified_steps;

    /* For an operator that has these in place of `typical` and `reference`, because its data come
     * from files or its reference is a kernel. */
    bool (*read_inputs)(const mb_problem *problem, mb_state *state, mb_error *error);
    bool (*expect)(const mb_problem *problem, const mb_state *inputs, mb_queue *queue,
                   mb_expectation *expected, mb_error *error);

    /* The chain on a device. */

    const mb_knob *knobs;
    size_t variant_size; /* of the struct that they fill */

    /* Fill in the variant's plan and the rest of its struct, or decline it with a reason. Cheap,
     * and calls no driver. */
    bool (*plan)(mb_variant *variant, mb_error *reason);

    /* Refuse a program whose kernel does not take the arguments that it gets (optional). */
    bool (*check_kernel)(const mb_workload *workload, mb_program *program, const char *kernel,
                         mb_error *error);

    mb_buffers (*buffers)(const mb_variant *variant);

    /* Called when the fields with these roles have been loaded (optional). */
    void (*loaded)(mb_host *host, unsigned roles);

    /* Make these steps from `host->step` on. It may launch any number of kernels, and may wait for
     * their results by reading a buffer. Each wait that ends starts the deadlines again. A failure
     * stays with the queue. */
    void (*launch)(mb_host *host, uint64_t steps);

    /* In place of `launch`, if the parts of a step are worth timing apart. */
    const mb_phase *phases;

    /* Bring the buffers of the MB_SUMMARY fields up to date; see mb_host_measure (optional). */
    void (*measure)(mb_host *host);

    /* For the report (all optional). `traffic` is the bytes that a unit of work reads and writes,
     * counting each datum once for each pass, and `floors` returns their number. */

    double (*traffic)(const mb_problem *problem);
    size_t (*floors)(const mb_problem *problem, const mb_device *device, mb_floor *floors);
    const mb_tradeoff *tradeoffs;
    const mb_solution_timer *solution_timers;
};

/* The flattened kernel source. Release with g_free. */
char *mb_workload_source(const mb_workload *workload, mb_error *error);

/* Problems and knobs are stored and sent as JSON objects. These serve the code that passes them on.
 */

/* The workload's `check`. */
bool mb_workload_check(const mb_workload *workload, const json_t *problem, const mb_device *device,
                       mb_error *error);

/* Whether the device has the features that a problem needs. If not, `tune` and `verify` skip the
 * problem and give the reason. */
bool mb_workload_supported(const mb_workload *workload, const json_t *problem,
                           const mb_device *device, mb_error *reason);

/* The plan of mb_variant_plan. */
bool mb_workload_plan(const mb_workload *workload, const json_t *problem, const json_t *knobs,
                      const mb_device *device, mb_plan *plan, mb_error *reason);

/* The problem's `work`. */
uint64_t mb_workload_work(const mb_workload *workload, const json_t *problem);

#endif
