/* Which rank drives which device, and which devices may be tuned at once. */
#ifndef MB_PARALLEL_DEVICE_ASSIGNMENT_H
#define MB_PARALLEL_DEVICE_ASSIGNMENT_H

#include "engine/device/device.h"

/* A device as one rank sees it. It is sent between ranks as raw bytes. */
typedef struct {
    int rank;
    char host[256];
    char mask[64];    /* a hash of the variables by which a scheduler hides devices */
    mb_device device; /* without a handle */
    int distance;     /* mb_numa_distance */
    bool one_of;      /* the rank wants only one of its offers */
} mb_rank_device;

/* Choose which of the offered devices are used. The offers are sorted by rank, and both arrays hold
 * mb_rank_device. Every rank keeps its CPU devices. A card goes to one rank: first each rank gets
 * the nearest free card, and then each remaining card goes to the nearest rank. */
GArray *mb_rank_devices_assign(const GArray *offers);

/* For each device, the index of the first that is identical to it. Release with g_free. */
size_t *mb_rank_devices_first_identical(const mb_rank_device *rank_devices, size_t count);

/* Whether the devices are not all identical. */
bool mb_rank_devices_mixed(const mb_rank_device *rank_devices, size_t count);

/* For each device, the turn in which its variant is chosen, from 0. `first_identical` comes from
 * mb_rank_devices_first_identical. The first device of each kind is tuned, in a turn whose devices
 * share no hardware. All others share the last turn. Release with g_free. */
size_t *mb_rank_devices_schedule(const mb_rank_device *rank_devices, const size_t *first_identical,
                                 size_t count, size_t *turn_count);

#endif
