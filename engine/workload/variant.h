/* A *variant* fixes only the speed: it has a value for each knob of variants/<name>.yaml. Its
 * *plan* says how it would run one problem on one device. */
#ifndef MB_WORKLOAD_VARIANT_H
#define MB_WORKLOAD_VARIANT_H

#include "engine/device/queue.h"
#include "engine/workload/problem.h"

typedef struct {
    char options[1024];   /* the problem's -D options; the engine appends the knobs' */
    const char *kernel;   /* the kernel that does the work */
    size_t global, local; /* its launch sizes */
    uint64_t width;       /* walkers per work-group; 1, as at first, if a walker spans several */
    uint64_t alignment;   /* unless 0, the first walker's number must be a multiple of it */
    uint64_t max_steps;   /* per launch; INT32_MAX at first */
    uint64_t cycle;       /* steps after which the order of its kernels repeats; 1 at first */
    bool narrow_tallies;  /* the device's tallies, too, can hold only `max_steps` steps */
    uint64_t local_bytes; /* per work-group. An operator counts only its `local` arguments */
    mb_shape shape;       /* if it has dimensions, `global` and `local` are its products */
} mb_plan;

typedef struct {
    const mb_problem *problem;
    const mb_device *device;
    void *values;       /* the workload's own struct: its knobs, and what it works out from them */
    const json_t *json; /* all knobs as they are stored */
    mb_plan plan;
} mb_variant;

/* The workload's plan, checked against the device's limits, with an option for each knob:
 * `work_group: 64` gives -DWORK_GROUP=64 and `weights: local` gives -DWEIGHTS=WEIGHTS_LOCAL. The
 * variant borrows the other arguments, and is to be cleared also after a failure. */
bool mb_variant_plan(mb_variant *variant, const mb_problem *problem, const json_t *knobs,
                     const mb_device *device, mb_error *reason);
void mb_variant_clear(mb_variant *variant);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_variant, mb_variant_clear)

/* Whether a plan is within the device's limits. */
bool mb_plan_fits(const mb_plan *plan, const mb_device *device, mb_error *reason);

static inline size_t mb_plan_groups(const mb_plan *plan)
{
    return plan->global / plan->local;
}

/* {"global": […], "local": […]} for a launch in several dimensions, or else NULL. */
json_t *mb_plan_shape(const mb_plan *plan);

#endif
