/* How many launches to time, in which order, and what to make of them. Launches and the clock come
 * through a sampler, so none of this needs a device. */
#ifndef MB_MEASURE_H
#define MB_MEASURE_H

#include "engine/tune/stats.h"

#include <stdint.h>

enum { MB_MAX_SAMPLES = 60 };

typedef struct {
    /* Time one launch of variant `which`. False if that failed, which ends the measurement. */
    bool (*sample)(void *context, size_t which, double *ns);
    double (*now)(void *context); /* seconds */
    void *context;
} mb_sampler;

typedef struct {
    double ns[MB_MAX_SAMPLES];
    size_t count;
} mb_samples;

/* A quick look at variant 0: three launches, and a few more if it is near `rival`, the best time
 * so far. With no rival, 0, there are only the three. */
bool mb_screen(const mb_sampler *sampler, double rival, mb_samples *series);

/* Time `count` variants side by side. They are warmed up until their times settle; then come
 * rounds of one launch each, in shuffled order, until every interval is tight or `seconds` have
 * passed; or up to twice that, while noise could still hide a difference of a tenth. There are at
 * least nine rounds, and sample i of every series is from round i. */
bool mb_race(const mb_sampler *sampler, size_t count, double seconds, uint32_t seed,
             mb_samples *series);

/* Whether `a` is faster than `b` from the same race, by more than chance and by at least 2%. Less
 * than that separates two copies of one program at different addresses. */
bool mb_beats(const mb_samples *a, const mb_samples *b);

/* What disturbed a race. */
typedef struct {
    double drift;   /* the change from its first third to its last, as a fraction; 0 unless clear */
    double scatter; /* the typical step from one sample to the next, as a fraction */
    bool busy;      /* that is more than a quiet machine shows */
} mb_disturbance;

mb_disturbance mb_diagnose(const mb_samples *series, size_t count);

#endif
