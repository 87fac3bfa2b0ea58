#include "engine/tune/variants.h"

#include <math.h>
#include <stdlib.h>

bool mb_variants_add(json_t *list, json_t *knobs)
{
    size_t i = 0;
    const json_t *listed = NULL;
    json_array_foreach (list, i, listed)
        if (json_equal(listed, knobs)) {
            json_decref(knobs);
            return false;
        }
    return json_array_append_new(list, knobs) == 0;
}

/* A price for each value of each knob. A point's price is the sum over its values. */
typedef struct {
    size_t knobs, stride;
    double *of;
} price_list;

static price_list prices_new(const mb_space *space)
{
    price_list prices = {.knobs = mb_space_knob_count(space), .stride = 1};
    for (size_t knob = 0; knob < prices.knobs; knob++)
        prices.stride = MAX(prices.stride, json_array_size(mb_space_knob_values(space, knob)));
    prices.of = g_new0(double, prices.knobs *prices.stride + 1);
    return prices;
}

static void prices_clear(price_list *prices)
{
    g_free(prices->of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(price_list, prices_clear)

static double *price(const price_list *prices, size_t knob, size_t value)
{
    return &prices->of[knob * prices->stride + value];
}

static double price_of_point(const price_list *prices, const mb_space *space, size_t point)
{
    const uint16_t *values = mb_space_indices(space, point);
    double sum = 0;
    for (size_t knob = 0; knob < prices->knobs; knob++)
        sum += *price(prices, knob, values[knob]);
    return sum;
}

static bool runnable(const mb_tuner_job *job, size_t point)
{
    json_auto_t *knobs = mb_space_knobs(job->space, point);
    mb_plan plan;
    return mb_job_plan(job, knobs, job->walkers, &plan, NULL) && !mb_job_barred(job, knobs);
}

/* The cheapest point below the price `*limit`, which it lowers to that point's; or −1. */
static int64_t cheapest(const mb_tuner_job *job, const price_list *prices, bool must_run,
                        double *limit)
{
    int64_t found = -1;
    for (size_t point = 0; point < mb_space_size(job->space); point++) {
        double sum = price_of_point(prices, job->space, point);
        if (sum < *limit && (!must_run || runnable(job, point))) {
            *limit = sum;
            found = (int64_t)point;
        }
    }
    return found;
}

static json_t *knobs_at(const mb_tuner_job *job, int64_t point)
{
    return point < 0 ? NULL : mb_space_knobs(job->space, (size_t)point);
}

/* Changing a knob costs 1, and a number a little more the further it moves. */
static double change_cost(const json_t *from, const json_t *to)
{
    if (json_equal(from, to))
        return 0;
    return 1 + fabs(log1p(fabs(json_number_value(from))) - log1p(fabs(json_number_value(to)))) / 8;
}

/* Distances from `base`; the knobs in `pinned`, which may be NULL, must have their values there. */
static price_list distances(const mb_space *space, const json_t *base, const json_t *pinned)
{
    price_list prices = prices_new(space);
    for (size_t knob = 0; knob < prices.knobs; knob++) {
        const char *name = mb_space_knob_name(space, knob);
        const json_t *pin = json_object_get(pinned, name);
        size_t i = 0;
        const json_t *value = NULL;
        json_array_foreach (mb_space_knob_values(space, knob), i, value)
            *price(&prices, knob, i) = !pin ? change_cost(json_object_get(base, name), value)
                                       : json_equal(pin, value) ? 0
                                                                : INFINITY;
    }
    return prices;
}

static json_t *nearest(const mb_tuner_job *job, const json_t *base, bool must_run)
{
    g_auto(price_list) prices = distances(job->space, base, NULL);
    double limit = INFINITY;
    return knobs_at(job, cheapest(job, &prices, must_run, &limit));
}

json_t *mb_variant_within(const mb_tuner_job *job, const json_t *partial)
{
    json_auto_t *knobs = mb_space_complete(job->description, partial);
    int64_t point = mb_space_find(job->space, knobs);
    return point >= 0 ? knobs_at(job, point) : nearest(job, knobs, false);
}

json_t *mb_variant_runnable(const mb_tuner_job *job, const json_t *knobs)
{
    return nearest(job, knobs, true);
}

/* Add the nearest point with the pinned values that can run or, if none can, the nearest at all.
 * Returns how far the one that can run is from the base. */
static double add_pinned(const mb_tuner_job *job, json_t *list, const json_t *base,
                         const json_t *pinned)
{
    g_auto(price_list) prices = distances(job->space, base, pinned);
    double distance = INFINITY;
    int64_t point = cheapest(job, &prices, true, &distance);
    bool runs = point >= 0;
    mb_variants_add(list, knobs_at(job, runs ? point : cheapest(job, &prices, false, &distance)));
    return runs ? distance : 0;
}

static const json_t *values_named(const mb_space *space, const char *name)
{
    for (size_t knob = 0; knob < mb_space_knob_count(space); knob++)
        if (g_strcmp0(mb_space_knob_name(space, knob), name) == 0)
            return mb_space_knob_values(space, knob);
    return NULL;
}

static json_t *pairs_around(const mb_tuner_job *job, const json_t *base, double *change)
{
    const json_t *names = json_object_get(job->description, "pairs");
    const char *first = json_string_value(json_array_get(names, 0));
    const char *second = json_string_value(json_array_get(names, 1));
    json_t *list = json_array();
    size_t i = 0;
    size_t j = 0;
    json_t *a = NULL;
    json_t *b = NULL;
    json_array_foreach (values_named(job->space, first), i, a)
        json_array_foreach (values_named(job->space, second), j, b) {
            json_auto_t *pinned = json_pack("{sO sO}", first, a, second, b);
            *change += add_pinned(job, list, base, pinned);
        }
    return list;
}

json_t *mb_variants_pairs(const mb_tuner_job *job, const json_t *best)
{
    double best_change = 0;
    json_auto_t *around_best = pairs_around(job, best, &best_change);
    const char *swept = mb_job_swept_knob(job);
    json_auto_t *baseline = mb_job_baseline(job, swept ? json_object_get(best, swept) : NULL);
    if (!baseline || best_change == 0)
        return json_incref(around_best);
    json_auto_t *plain = mb_variant_within(job, baseline);
    double plain_change = 0;
    json_auto_t *around_plain = pairs_around(job, plain, &plain_change);
    return json_incref(plain_change < best_change ? around_plain : around_best);
}

json_t *mb_variants_sweep(const mb_tuner_job *job, const json_t *base)
{
    const char *swept = mb_job_swept_knob(job);
    json_t *list = json_array();
    size_t i = 0;
    json_t *value = NULL;
    json_array_foreach (values_named(job->space, swept), i, value) {
        json_auto_t *knobs = mb_json_with(base, swept, json_incref(value));
        mb_variants_add(list, knobs_at(job, mb_space_find(job->space, knobs)));
    }
    return list;
}

json_t *mb_variants_baselines(const mb_tuner_job *job, size_t stride)
{
    const json_t *values =
        json_object_get(json_object_get(job->description, "knobs"), mb_job_swept_knob(job));
    json_t *list = json_array();
    size_t count = MAX(json_array_size(values), 1);
    size_t accepted = 0;
    for (size_t i = count; i-- > 0;) {
        json_auto_t *knobs = mb_job_baseline(job, json_array_get(values, i));
        mb_plan plan;
        if (knobs && mb_job_plan(job, knobs, job->walkers, &plan, NULL) && accepted++ % stride == 0)
            json_array_append(list, knobs);
    }
    return list;
}

/* A value that is still uncovered is worth 1. Beyond that early values are preferred, which as a
 * rule are plain and quick to build. */
static const double PER_INDEX = 1e-3;

static void mark_covered(const price_list *prices, const mb_space *space, size_t point)
{
    const uint16_t *values = mb_space_indices(space, point);
    for (size_t knob = 0; knob < prices->knobs; knob++)
        *price(prices, knob, values[knob]) = PER_INDEX * values[knob] / (double)prices->stride;
}

json_t *mb_variants_cover(const mb_tuner_job *job)
{
    g_auto(price_list) prices = prices_new(job->space);
    for (size_t i = 0; i < prices.knobs * prices.stride; i++)
        prices.of[i] = -1;
    json_t *list = json_copy(job->starts);
    size_t i = 0;
    const json_t *start = NULL;
    json_array_foreach (job->starts, i, start) {
        size_t point = (size_t)mb_space_find(job->space, start);
        if (runnable(job, point))
            mark_covered(&prices, job->space, point);
    }
    for (int must_run = 1; must_run >= 0; must_run--)
        for (;;) {
            double limit = -0.5;
            int64_t point = cheapest(job, &prices, must_run, &limit);
            if (point < 0)
                break;
            mark_covered(&prices, job->space, (size_t)point);
            mb_variants_add(list, knobs_at(job, point));
        }
    return list;
}
