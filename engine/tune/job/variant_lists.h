/* Lists of variants picked from a job's space. Each function returns a new reference: the knobs of
 * one variant, or an array of such. None calls a driver. */
#ifndef MB_JOB_VARIANT_LISTS_H
#define MB_JOB_VARIANT_LISTS_H

#include "engine/tune/job/job.h"

/* Append `knobs`, whose reference it takes, unless they are NULL or listed already. */
bool mb_variants_add(json_t *list, json_t *knobs);

/* The point nearest to `partial`, completed by the defaults. */
json_t *mb_variant_within(const mb_tuner_job *job, const json_t *partial);

/* The nearest point to `knobs` that the device accepts and that is not excluded, or NULL. */
json_t *mb_variant_runnable(const mb_tuner_job *job, const json_t *knobs);

/* The knobs to keep fixed while the description's `pairs` vary: those under which the most pairs
 * can run and, among these, the nearest to `best`. NULL if no pairs are described, or fewer than
 * two run. */
json_t *mb_variants_pairs_base(const mb_tuner_job *job, const json_t *best);

/* Every pair that the space allows with these knobs fixed, which may be NULL. A pair that the
 * device cannot run is there too, to be declined. */
json_t *mb_variants_pairs(const mb_tuner_job *job, const json_t *fixed);

/* The points that differ from `base` in one knob: `all` of them, or for each knob only the first
 * that can run. */
json_t *mb_variants_around(const mb_tuner_job *job, const json_t *base, bool all);

/* `base` at each value of the swept knob that the space allows. */
json_t *mb_variants_sweep(const mb_tuner_job *job, const json_t *base);

/* The plain layout at every `stride`th value of the swept knob, from the largest down, whatever
 * the config's narrowing. */
json_t *mb_variants_baselines(const mb_tuner_job *job, size_t stride);

/* The starts, and few more points that between them have every value of every knob. A value that
 * the device can never run is there too, to be declined. */
json_t *mb_variants_cover(const mb_tuner_job *job);

#endif
