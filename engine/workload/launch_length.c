#include "engine/workload/launch_length.h"

enum { FEW_STEPS = 4, MAX_GROWTH = 8 };
static const double LAUNCH_SECONDS = 0.075;
static const double LONGEST_LAUNCH_SECONDS = 0.3; /* half of the strictest watchdog's limit */

mb_launch_length mb_launch_length_start(uint64_t limit)
{
    return (mb_launch_length){.steps = MIN(FEW_STEPS, limit), .limit = limit};
}

void mb_launch_length_learn(mb_launch_length *length, uint64_t steps, const mb_timing *timing)
{
    const double seconds = timing->seconds + timing->untimed_seconds;
    bool maybe_compiling = !length->launched && timing->host_clock;
    length->launched = true;
    if (maybe_compiling && seconds > LAUNCH_SECONDS)
        return;
    if (steps <= FEW_STEPS && (length->fixed_seconds == 0 || seconds < length->fixed_seconds))
        length->fixed_seconds = seconds;

    /* Where loading large lattices alone takes long, launches must be longer to do any work. */
    double target = CLAMP(2 * length->fixed_seconds, LAUNCH_SECONDS, LONGEST_LAUNCH_SECONDS);
    double fitting = (double)steps * MIN(target / MAX(seconds, 1e-9), MAX_GROWTH);
    uint64_t next = fitting >= (double)length->limit ? length->limit : MAX((uint64_t)fitting, 1);
    /* A short launch is mostly overhead, and no reason to slow down. */
    length->steps = seconds < target ? MAX(length->steps, next) : next;
}
