/* Which rank drives which device, and which devices may be tuned at once. */
#ifndef MB_PARALLEL_RANK_DEVICES_H
#define MB_PARALLEL_RANK_DEVICES_H

#include "engine/device/device.h"

/* A device as one rank sees it. It travels between ranks as it is. */
typedef struct {
    int rank;
    char host[256];
    char mask[64];    /* a hash of the variables by which a scheduler hides devices */
    mb_device device; /* without a handle */
    int distance;     /* mb_numa_distance */
    bool one_of;      /* the rank wants only one of its offers */
} mb_rank_device;

/* Those of the offers, which are sorted by rank, that are taken up; both are arrays of
 * mb_rank_device. Every rank keeps its CPU devices. A card goes to one rank: first each rank gets
 * the nearest that is free, and then those left go to the nearest rank. */
GArray *mb_rank_devices_assign(const GArray *offers);

/* For each seat, the index of the first with an identical device. Release with g_free. */
size_t *mb_rank_devices_first_identical(const mb_rank_device *rank_devices, size_t count);

/* Whether the devices are not all identical. */
bool mb_rank_devices_mixed(const mb_rank_device *rank_devices, size_t count);

/* For each seat that is its own twin, the turn in which it is tuned, from 0. Seats of one turn
 * share no hardware. The others' turn comes last. Release with g_free. */
size_t *mb_rank_devices_schedule(const mb_rank_device *rank_devices, const size_t *twins,
                                 size_t count);

#endif
