/* Which rank drives which device, and which devices may be tuned at once. */
#ifndef MB_SEATS_H
#define MB_SEATS_H

#include "engine/device/device.h"

/* A device as one rank sees it. It travels between ranks as it is. */
typedef struct {
    int rank;
    char host[256];
    char mask[64];    /* a hash of the variables by which a scheduler hides devices */
    mb_device device; /* without a handle */
    int distance;     /* mb_distance */
    bool one_of;      /* the rank wants only one of its offers */
} mb_seat;

/* Those of the offers, which are sorted by rank, that are taken up; both are arrays of mb_seat.
 * Every rank keeps its CPU devices. A card goes to one rank: first each rank gets the nearest that
 * is free, and then those left go to the nearest rank. */
GArray *mb_seats_assign(const GArray *offers);

/* For each seat, the index of the first with an identical device. Release with g_free. */
size_t *mb_seats_twins(const mb_seat *seats, size_t count);

/* Whether the devices are not all identical. */
bool mb_seats_mixed(const mb_seat *seats, size_t count);

/* For each seat that is its own twin, the turn in which it is tuned, from 0. Seats of one turn
 * share no hardware. The others' turn comes last. Release with g_free. */
size_t *mb_seats_turns(const mb_seat *seats, const size_t *twins, size_t count);

#endif
