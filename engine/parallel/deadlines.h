/* What happens when a device stops answering. */
#ifndef MB_PARALLEL_DEADLINES_H
#define MB_PARALLEL_DEADLINES_H

#include "engine/base/notice.h"

typedef struct {
    /* Hears on another thread that a device has missed its deadline. The call of the driver cannot
     * be interrupted, short of ending the process. Without an alarm there are no deadlines. */
    mb_notice_sink alarm;
    double compile_deadline, run_deadline; /* seconds. Builds and transfers may take their sum */
} mb_deadlines;

#endif
