#include "engine/workload/time_to_solution.h"

#include "engine/workload/workload.h"

#include <string.h>

const mb_solution_timer *mb_solution_timer_for(const mb_workload *workload, const char *goal)
{
    for (const mb_solution_timer *timer = workload->solution_timers; timer && timer->goal; timer++)
        if (strcmp(timer->goal, goal) == 0)
            return timer;
    return NULL;
}
