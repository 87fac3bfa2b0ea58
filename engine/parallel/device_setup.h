/* How the leader (rank 0) sets up a job's devices: it gathers the devices that each rank offers,
 * assigns them to ranks, chooses a variant for each, and starts them. */
#ifndef MB_PARALLEL_DEVICE_SETUP_H
#define MB_PARALLEL_DEVICE_SETUP_H

#include "engine/parallel/all_devices.h"
#include "engine/parallel/device_assignment.h"
#include "engine/parallel/ranks.h"

/* What is to be run. All members are borrowed. */
typedef struct {
    const mb_workload *workload;
    const json_t *problem; /* with all its walkers */
    json_t *space;         /* the description of the variants */
    json_t *values;        /* a config's, for the selectors and the deadlines */
} mb_run_spec;

/* The offers: every rank's selected devices, as an array of mb_rank_device. Call it once. */
GArray *mb_gather_offers(mb_ranks *ranks, const mb_run_spec *spec, mb_error *error);

/* Remove the offers that do not support the problem, with a notice. If none does, the error starts
 * with the key at fault. */
bool mb_drop_unsupported(const mb_ranks *ranks, const mb_run_spec *spec, GArray *offers,
                         mb_error *error);

/* The offers that will be used, as another array of mb_rank_device. There are no more of them than
 * walkers. */
GArray *mb_assign_devices(mb_ranks *ranks, const mb_run_spec *spec, const GArray *offers,
                          mb_error *error);

/* The problem with the walkers of one of `count` equal devices: a new reference. */
json_t *mb_equal_share(const json_t *problem, size_t count);

/* How variants are chosen. mb_variant_request explains the members. */
typedef struct {
    char *tuning_command; /* may be NULL */
    double until;
    bool defer_tuning, retune;
    bool untuned, borrowed; /* set by mb_choose_device_variants if any device's variant is so */
} mb_variant_policy;

/* Choose and verify a variant for each device, with an equal share of the walkers. Returns the
 * array of their knobs. */
json_t *mb_choose_device_variants(mb_ranks *ranks, const mb_run_spec *spec,
                                  const mb_rank_device *rank_devices, size_t count,
                                  mb_variant_policy *policy, mb_error *error);

/* Start the first devices of `rank_devices`, one for each of `variants`. Free the result before
 * sending the ranks any other request. */
mb_all_devices *mb_start_devices(mb_ranks *ranks, const mb_run_spec *spec,
                                 const mb_rank_device *rank_devices, const json_t *variants);

#endif
