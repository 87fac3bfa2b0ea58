/* Devices that share hardware would disturb each other's timings, so they are tuned in turns. */
#ifndef MB_PARALLEL_TUNING_TURNS_H
#define MB_PARALLEL_TUNING_TURNS_H

#include "engine/device/device.h"

typedef struct {
    const mb_device *device;
    const char *host; /* NULL for this machine */
    size_t turn;      /* from 0 */
} mb_scheduled_device;

/* Give each device the first turn in which it shares no hardware. Returns the number of turns. */
size_t mb_schedule_devices(mb_scheduled_device *devices, size_t count);

/* Call `work` for each device. The devices of one turn run at once, on a thread each. The turns
 * share the time until `end`, an mb_now time, equally, and `work` is given the end of its turn. */
typedef void mb_device_work(void *context, const mb_device *device, double end);
void mb_work_in_turns(const mb_scheduled_device *devices, size_t count, double end,
                      mb_device_work *work, void *context);

#endif
