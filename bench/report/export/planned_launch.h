/* Asks a workload's planner how a variant would run at some L, and what a device needs for that. */
#ifndef MB_EXPORT_PLANNED_LAUNCH_H
#define MB_EXPORT_PLANNED_LAUNCH_H

#include "engine/workload/workload.h"

/* A variant on a device, for any L and number of walkers. */
typedef struct {
    const mb_workload *workload;
    const char *source;
    json_t *problem, *space, *knobs;
    mb_device device;
    json_t *kernels; /* their signatures, once they are known */
} mb_planner;

/* It copies all but `source`, and completes the problem and the knobs with their defaults. */
mb_planner *mb_planner_new(const mb_workload *workload, const char *source, const json_t *problem,
                           const json_t *space, const json_t *knobs, const mb_device *device,
                           mb_error *reason);
void mb_planner_free(mb_planner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_planner, mb_planner_free)

typedef struct {
    uint64_t max_group, local_bytes, constant_bytes, max_alloc_bytes, global_bytes;
    uint64_t image_width, image_height, image_r, fp64, cpu_features;
    uint64_t same_platform;
} mb_device_needs;

typedef struct {
    int64_t L, walkers;
    mb_plan plan;
    json_t *program; /* mb_describe_program */
    mb_device_needs needs;
} mb_planned_launch;

void mb_planned_launch_free(mb_planned_launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_planned_launch, mb_planned_launch_free)

/* Whether the problem makes sense at this L, whatever the variant and the device. */
bool mb_planner_allows(const mb_planner *planner, int64_t L, mb_error *reason);

/* L is 0 for a problem that has none. Unless `budget` is 0, the walkers are halved until they fit
 * the device and, as long as they fill it, until their buffers take no more bytes than that. */
mb_planned_launch *mb_plan_launch(mb_planner *planner, int64_t L, int64_t walkers, uint64_t budget,
                                  mb_error *reason);

#endif
