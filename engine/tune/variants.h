/* Lists of variants picked from a job's space. Each function returns a new reference: the knobs of
 * one variant, or an array of such. None calls a driver. */
#ifndef MB_VARIANTS_H
#define MB_VARIANTS_H

#include "engine/tune/job.h"

/* Append `knobs`, whose reference it takes, unless they are NULL or listed already. */
bool mb_variants_add(json_t *list, json_t *knobs);

/* The point nearest to `partial`, completed by the defaults. */
json_t *mb_variant_within(const mb_tuner_job *job, const json_t *partial);

/* The nearest point to `knobs` that the device accepts and that is not barred, or NULL. */
json_t *mb_variant_runnable(const mb_tuner_job *job, const json_t *knobs);

/* Every pair of values of the description's `pairs`, with all other knobs as near to one base as
 * the constraints and the device allow. The base is `best` or the plain layout, whichever has to
 * change less. A pair that the device can never run is there too, to be declined. */
json_t *mb_variants_pairs(const mb_tuner_job *job, const json_t *best);

/* `base` at each value of the swept knob that the space allows. */
json_t *mb_variants_sweep(const mb_tuner_job *job, const json_t *base);

/* The plain layout at every `stride`th value of the swept knob, from the largest down, whatever
 * the config's narrowing. */
json_t *mb_variants_baselines(const mb_tuner_job *job, size_t stride);

/* The starts, and few more points that between them have every value of every knob. A value that
 * the device can never run is there too, to be declined. */
json_t *mb_variants_cover(const mb_tuner_job *job);

#endif
