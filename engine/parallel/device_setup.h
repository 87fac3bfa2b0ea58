/* The leader's way from a config to a crew. */
#ifndef MB_PARALLEL_DEVICE_SETUP_H
#define MB_PARALLEL_DEVICE_SETUP_H

#include "engine/parallel/all_devices.h"
#include "engine/parallel/rank_devices.h"
#include "engine/parallel/ranks.h"

/* What is to be run. All members are borrowed. */
typedef struct {
    const mb_workload *workload;
    const json_t *problem; /* with all its walkers */
    json_t *space;         /* the description of the variants */
    json_t *values;        /* a config's, for the selectors and the deadlines */
} mb_run_spec;

/* Every rank's selected devices, as an array of mb_rank_device. Call it once. */
GArray *mb_gather_offers(mb_ranks *cluster, const mb_run_spec *spec, mb_error *error);

/* Remove the offers that do not support the problem, with a notice. If none does, the error starts
 * with the key at fault. */
bool mb_drop_unsupported(const mb_ranks *cluster, const mb_run_spec *spec, GArray *offers,
                         mb_error *error);

/* The offers that are used, at most one for each walker: another array of mb_rank_device. */
GArray *mb_assign_devices(mb_ranks *cluster, const mb_run_spec *spec, const GArray *offers,
                          mb_error *error);

/* The problem with the walkers of one of `count` equal devices: a new reference. */
json_t *mb_equal_share(const json_t *problem, size_t count);

/* How variants are chosen; mb_variant_request has the meanings. */
typedef struct {
    char *tuning_command; /* may be NULL */
    double until;
    bool defer_tuning;
    bool untuned; /* set by mb_choose_device_variants, if any device's variant is */
} mb_variant_policy;

/* Find and verify a variant for an equal share on each seat, and return the array of their knobs.
 */
json_t *mb_choose_device_variants(mb_ranks *cluster, const mb_run_spec *spec,
                                  const mb_rank_device *rank_devices, size_t count,
                                  mb_variant_policy *choosing, mb_error *error);

/* The crew of the first seats, one for each of `variants`. Free it before any other request. */
mb_all_devices *mb_start_devices(mb_ranks *cluster, const mb_run_spec *spec,
                                 const mb_rank_device *rank_devices, const json_t *variants);

#endif
