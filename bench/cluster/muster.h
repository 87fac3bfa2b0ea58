/* The leader's way from a config to a crew. */
#ifndef MB_MUSTER_H
#define MB_MUSTER_H

#include "bench/cluster/cluster.h"
#include "bench/cluster/seats.h"
#include "bench/config/config.h"
#include "engine/run/crew.h"

/* The seats, an array of mb_seat, of the selected devices that support the problem; at most one for
 * each walker. Says on standard error what is left out. Call it once. */
GArray *mb_muster_seats(mb_cluster *cluster, const mb_config *config, const json_t *problem,
                        mb_error *error);

/* Whether an equal share of the problem fits each seat, as for mb_config_fits. */
bool mb_muster_fits(const mb_config *config, const json_t *problem, const mb_seat *seats,
                    size_t count, mb_error *error);

/* How variants are chosen; bench/winner.h has the meanings. */
typedef struct {
    char *tuning_command; /* may be NULL */
    double until;
    bool defer_tuning;
    bool untuned; /* set by mb_muster_variants, if any device's variant is */
} mb_choosing;

/* Find and verify a variant for an equal share on each seat, and return the array of their knobs.
 */
json_t *mb_muster_variants(mb_cluster *cluster, const mb_config *config, const json_t *problem,
                           const mb_seat *seats, size_t count, mb_choosing *choosing,
                           mb_error *error);

/* The crew of the first seats, one for each of `variants`. Free it before any other request. */
mb_crew *mb_muster_crew(mb_cluster *cluster, const mb_config *config, const json_t *problem,
                        const mb_seat *seats, const json_t *variants);

#endif
