/* Timing in paired rounds: how many launches to time, in which order, and what follows from them.
 * To visit a variant is to load it, warm it up, and time one launch. Launches and the clock come
 * through a sampler, so none of this needs a device. */
#ifndef MB_TIMING_PAIRED_ROUNDS_H
#define MB_TIMING_PAIRED_ROUNDS_H

#include "engine/tune/timing/estimates.h"

#include <stdint.h>

enum {
    MB_FEWEST_ROUNDS = 6, /* from which an interval needs no assumed distribution */
    MB_MAX_SAMPLES = 60,
    MB_BLOCK_RIVALS = 3 /* at most, between two visits of the anchor */
};

typedef struct {
    /* Time one visit of variant `which`. False if that failed. */
    bool (*sample)(void *context, size_t which, double *ns);
    double (*now)(void *context); /* seconds */
    void *context;
} mb_sampler;

/* Sample i is from round i. */
typedef struct {
    double ns[MB_MAX_SAMPLES];
    double
        anchor[MB_MAX_SAMPLES]; /* the anchor's time just then, from its visits before and after */
    size_t count;
    bool failed;
} mb_samples;

/* Variants that are compared with each other. The first is their anchor. */
typedef struct {
    mb_sampler sampler;
    size_t count;
    mb_samples *series; /* one for each */
} mb_timed_set;

/* Time every set's variants. The first anchor is warmed up until its times settle. Then come
 * rounds, which visit each variant of each set once: in shuffled order, and in blocks of a few
 * rivals between two visits of their anchor. So a variant's visits are spread over the whole race.
 * Rounds end when every interval is tight or `seconds` have passed, but not before
 * MB_FEWEST_ROUNDS. They go on for up to `overtime` more while noise could hide a difference of a
 * tenth. A variant that fails drops out, and an anchor with its set. */
void mb_race(mb_timed_set *sets, size_t count, double seconds, double overtime, uint32_t seed);

/* The visits in one round of a set of so many variants. */
double mb_visits_per_round(size_t count);

/* The time of `a` over that of `b`, from the same set. */
mb_estimate mb_relative_time(const mb_samples *a, const mb_samples *b);

/* A variant's time: its anchor's, times its ratio to the anchor. If one of the anchor's `earlier`
 * times disagrees with this race's, the machine has changed, and the interval is widened to hold
 * what the variant would have taken then. */
mb_estimate mb_anchored_time(const mb_samples *series, const mb_samples *anchor,
                             const mb_estimate *earlier, size_t earlier_count);

/* The rounds after which a ratio as noisy as this rival's would be known to ±2.5%. */
double mb_rounds_needed(const mb_samples *rival);

/* Whether `a` is faster than `b` from the same set, by more than chance and by at least 2%. Less
 * than that separates two copies of one program at different addresses. */
bool mb_beats(const mb_samples *a, const mb_samples *b);

/* Whether `rival` should take the place of its set's anchor: it beats it, or leads by 5% in three
 * rounds of four, or by a fifth in most. In a short race, one disturbed visit is enough to keep any
 * lead from being significant. */
bool mb_replaces_anchor(const mb_samples *rival, const mb_samples *anchor);

/* What disturbed a set, none of whose variants has failed. */
typedef struct {
    double drift;   /* the change from its first third to its last, as a fraction; 0 unless clear */
    double scatter; /* the typical step from one visit to the next, as a fraction */
    bool busy;      /* that is more than a quiet machine shows */
} mb_disturbance;

mb_disturbance mb_find_disturbance(const mb_samples *series, size_t count);

#endif
