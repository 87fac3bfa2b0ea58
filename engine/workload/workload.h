/* The contract between the engine and a model.
 *
 * A *problem* fixes the answer. It is a JSON object with a value for each of the workload's
 * settings; every workload has `walkers`, which is an integer by the time it gets here, except in
 * `check`. *Knobs* fix only the speed: a JSON object with an integer or a word for each knob of
 * variants/<name>.yaml. A *step* is one update of every walker. A walker may be a whole lattice,
 * and its step a sweep: see `work`.
 *
 * A simulation may give each device a range of the walkers, as the same problem with fewer. So a
 * walker's chain depends on its number and never on `walkers`, devices leave MB_SHARED fields as
 * they are, and the tallies of ranges add up. A range begins with a group of a tally's walkers, or
 * lies within one. */
#ifndef MB_WORKLOAD_WORKLOAD_H
#define MB_WORKLOAD_WORKLOAD_H

#include "engine/device/queue.h"
#include "engine/workload/setting.h"
#include "engine/workload/state.h"
#include "engine/workload/time_to_solution.h"

/* How one variant would run one problem on one device. */
typedef struct {
    char options[1024];   /* the problem's -D options; mb_workload_plan appends the knobs' */
    const char *kernel;   /* the kernel that does the work */
    size_t global, local; /* its launch sizes */
    uint64_t width;       /* walkers per work-group; 1 if a walker spans several */
    uint64_t alignment;   /* unless 0, the first walker's number must be a multiple of it */
    uint64_t max_steps;   /* per launch; at least 1 */
    uint64_t local_bytes; /* per work-group */
    mb_shape shape;       /* if it has dimensions, `global` and `local` are its products */
} mb_plan;

typedef struct mb_custom mb_custom;

/* A bound on a problem's speed: another workload that does only a part of the work. */
typedef struct {
    const char *name; /* "random" or "bandwidth" */
    const mb_workload *workload;
    json_t *problem; /* owned by the caller; its `walkers` may be "auto" */
    double scale;    /* its units per unit of the workload that it bounds */

    /* A knob value, as "knob=value", that skips some of this work and so may beat it; or NULL. */
    const char *skipped_by;
} mb_floor;

enum { MB_MAX_FLOORS = 2 };

/* What is traded for speed by settings that change the chain, such as its autocorrelation time. A
 * run that sweeps one of them measures it with each problem's winner, and shows it beside the
 * speed. */
typedef struct {
    const char *name;     /* for tables, with its unit. NULL ends a list */
    const char *settings; /* separated by spaces */

    /* Measure it in about `seconds`, on instances of its own. `uncertainty` is a standard error, or
     * NaN. Fails, with the cause and a remedy, if that time is too short. */
    bool (*measure)(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                    const json_t *knobs, double seconds, double *value, double *uncertainty,
                    mb_error *error);
} mb_tradeoff;

struct mb_workload {
    const char *name;
    const char *summary;
    const char *unit;        /* of work, such as "flip" */
    const char *source;      /* the embedded kernel file */
    const char *source_text; /* or else the flattened source itself */
    const mb_setting *settings;
    const mb_tradeoff *tradeoffs;             /* may be NULL */
    const mb_solution_timer *solution_timers; /* likewise */

    /* The units of work in one step of one walker. NULL means 1. With it, walkers count as large:
     * `auto` starts from one, and they are verified over few steps, the fewer the larger. */
    uint64_t (*work)(const json_t *problem);

    /* If rounding makes chains diverge quickly, the most steps to verify: 3 or more. Else 0. */
    uint64_t verified_steps;

    /* Whether the device has the features that a problem needs. If not, `tune` and `verify` skip
     * the problem and give the reason, which is worded as for `check`. May be NULL. */
    bool (*supported)(const json_t *problem, const mb_device *device, mb_error *reason);

    /* Refuse a problem that makes no sense or, if `device` is not NULL, cannot fit on it. The
     * message starts with the name of the setting at fault and a colon. May be NULL. */
    bool (*check)(const json_t *problem, const mb_device *device, mb_error *error);

    /* Fill the plan, or decline the variant with a reason. Cheap, and calls no driver. */
    bool (*plan)(const json_t *problem, const json_t *knobs, const mb_device *device, mb_plan *plan,
                 mb_error *reason);

    /* A state for verifying and timing that is typical of production. It depends on the problem
     * alone, and a walker's part of it only on its number. */
    mb_state *(*typical)(const json_t *problem, mb_error *error);

    /* A state with the same fields and any contents, made quickly. Planning takes a walker's size
     * from it, for each problem. NULL means `typical`. */
    mb_state *(*blank)(const json_t *problem, mb_error *error);

    /* Advance any state, or a slice of one, in plain C. */
    void (*reference)(const json_t *problem, mb_state *state, uint64_t steps);

    /* Check, cheaply, the tallies that `steps` steps have added since they were cleared. */
    bool (*audit)(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error);

    /* Compare the fields with these roles against the reference's. NULL means bit for bit. */
    bool (*agree)(const json_t *problem, const mb_state *expected, const mb_state *got,
                  unsigned roles, mb_error *error);

    /* Fill in the floors and return their number. May be NULL. */
    size_t (*floors)(const json_t *problem, const mb_device *device, mb_floor *floors);

    /* The walkers on a device; engine/workload/instance.h has the contracts. `create` may leave a
     * failure with the queue: `destroy` is then called. */
    void *(*create)(mb_queue *queue, mb_program *program, const json_t *problem,
                    const json_t *knobs, const mb_plan *plan, mb_error *error);
    bool (*load)(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
    bool (*launch)(void *walkers, uint64_t steps, mb_error *error); /* only enqueues */
    bool (*save)(void *walkers, mb_state *state, unsigned roles, mb_error *error);
    void (*destroy)(void *walkers);

    /* A user's kernel has these in place of all other functions: engine/custom_kernel/custom.h. */
    const mb_custom *custom;
    bool (*custom_check)(const mb_custom *custom, const json_t *problem, const mb_device *device,
                         mb_error *error);
    bool (*custom_plan)(const mb_custom *custom, const json_t *problem, const json_t *knobs,
                        const mb_device *device, mb_plan *plan, mb_error *reason);

    /* If the parts of a step are worth timing apart: their names, which end with NULL, and a way to
     * enqueue one. All of them in turn make a step. */
    const char *const *phases;
    bool (*launch_phase)(void *walkers, size_t phase, mb_error *error);
};

/* The flattened kernel source. Release with g_free. */
char *mb_workload_source(const mb_workload *workload, mb_error *error);

/* The workload's `check`. */
bool mb_workload_check(const mb_workload *workload, const json_t *problem, const mb_device *device,
                       mb_error *error);

/* The workload's plan, checked against the device's limits, with an option for each knob:
 * `work_group: 64` gives -DWORK_GROUP=64 and `weights: local` gives -DWEIGHTS=WEIGHTS_LOCAL. */
bool mb_workload_plan(const mb_workload *workload, const json_t *problem, const json_t *knobs,
                      const mb_device *device, mb_plan *plan, mb_error *reason);

/* Parts of mb_workload_plan. mb_plan_fits checks a plan against the device's limits, and
 * mb_plan_complete also adds the knobs' options. */
bool mb_plan_complete(mb_plan *plan, const json_t *knobs, const mb_device *device,
                      mb_error *reason);
bool mb_plan_fits(const mb_plan *plan, const mb_device *device, mb_error *reason);

/* {"global": […], "local": […]} for a launch in several dimensions, or else NULL. */
json_t *mb_plan_shape(const mb_plan *plan);

/* The workload's `work`, or else 1. */
uint64_t mb_workload_work(const mb_workload *workload, const json_t *problem);

/* The workload's `agree`, or else mb_state_equal. */
bool mb_workload_agree(const mb_workload *workload, const json_t *problem, const mb_state *expected,
                       const mb_state *got, unsigned roles, mb_error *error);

#endif
