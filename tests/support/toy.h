/* A workload whose steps are made on the host, with bugs that tests can switch on.
 *
 * Settings: `size` (words per walker) and `walkers`. Knobs: `work_group` and `lanes`, whose product
 * is the width, and `table`, whose value "huge" every device declines. Its kernel is named "toy".
 */
#ifndef MB_SUPPORT_TOY_H
#define MB_SUPPORT_TOY_H

#include "engine/workload/workload.h"

typedef enum {
    MB_TOY_NO_BUG,
    MB_TOY_IDLE,           /* saving returns nothing */
    MB_TOY_PARTIAL_GROUP,  /* the last walker is off, if its work-group is not full */
    MB_TOY_LARGE_COUNT,    /* the last walker is off, if there are more than 1000 */
    MB_TOY_MISPLACED,      /* counts go to the wrong level, and their total is right */
    MB_TOY_UNEVEN_LAUNCH,  /* a launch must start at a multiple of 4 steps */
    MB_TOY_SHORT_LOOPS,    /* a launch ends after 1000 steps */
    MB_TOY_LATE_DEPARTURE, /* every walker is off from step 1000 on */
} mb_toy_bug;

extern mb_toy_bug mb_toy_current_bug;
extern bool mb_toy_options_by_count; /* its build options depend on the walker count */

/* The first has the second as its floor "random", at a scale of ¼. */
extern const mb_workload mb_toy, mb_toy_floor;

#endif
