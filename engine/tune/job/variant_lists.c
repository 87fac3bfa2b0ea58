#include "engine/tune/job/variant_lists.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    return mb_job_plan(job, knobs, job->walkers, &plan, NULL) && !mb_job_excludes(job, knobs);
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

static price_list distances(const mb_space *space, const json_t *base)
{
    price_list prices = prices_new(space);
    for (size_t knob = 0; knob < prices.knobs; knob++) {
        const json_t *from = json_object_get(base, mb_space_knob_name(space, knob));
        size_t i = 0;
        const json_t *value = NULL;
        json_array_foreach (mb_space_knob_values(space, knob), i, value)
            *price(&prices, knob, i) = change_cost(from, value);
    }
    return prices;
}

/* The cheapest point whose price is in [least, limit), or −1. No price may be negative, so that a
 * point whose first knobs cost too much rules out all that begin so. */
static int64_t cheapest_from(const mb_tuner_job *job, const price_list *prices, bool must_run,
                             double least, double limit)
{
    int64_t found = -1;
    for (size_t point = 0; point < mb_space_size(job->space);) {
        const uint16_t *values = mb_space_indices(job->space, point);
        double sum = 0;
        size_t knob = 0;
        for (; knob < prices->knobs && sum < limit; knob++)
            sum += *price(prices, knob, values[knob]);
        if (sum >= least && sum < limit && (!must_run || runnable(job, point))) {
            limit = sum;
            found = (int64_t)point;
        }
        point = mb_space_skip(job->space, point, knob);
    }
    return found;
}

/* The answer is seldom more than a few knobs away, so the search widens from there. */
static json_t *nearest(const mb_tuner_job *job, const json_t *base, bool must_run)
{
    enum { WIDENINGS = 4 };
    g_auto(price_list) prices = distances(job->space, base);
    int64_t point = -1;
    for (int changes = 0; point < 0 && changes <= WIDENINGS; changes++)
        point = cheapest_from(job, &prices, must_run, changes,
                              changes < WIDENINGS ? changes + 1.0 : INFINITY);
    return knobs_at(job, point);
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

/* The knob's number, or the number of knobs if there is none. */
static size_t knob_named(const mb_space *space, const char *name)
{
    size_t knob = 0;
    while (knob < mb_space_knob_count(space) &&
           g_strcmp0(mb_space_knob_name(space, knob), name) != 0)
        knob++;
    return knob;
}

/* Add `base` at each value of one knob that the space allows. */
static void add_values(const mb_tuner_job *job, json_t *list, const json_t *base, const char *name)
{
    size_t knob = knob_named(job->space, name);
    if (knob == mb_space_knob_count(job->space))
        return;
    size_t i = 0;
    json_t *value = NULL;
    json_array_foreach (mb_space_knob_values(job->space, knob), i, value) {
        json_auto_t *knobs = mb_json_with(base, name, json_incref(value));
        json_array_append_new(list, knobs_at(job, mb_space_find(job->space, knobs)));
    }
}

json_t *mb_variants_sweep(const mb_tuner_job *job, const json_t *base)
{
    json_t *list = json_array();
    add_values(job, list, base, mb_job_swept_knob(job));
    return list;
}

static bool can_run(const mb_tuner_job *job, const json_t *knobs)
{
    return runnable(job, (size_t)mb_space_find(job->space, knobs));
}

json_t *mb_variants_around(const mb_tuner_job *job, const json_t *base, bool all)
{
    json_t *list = json_array();
    for (size_t knob = 0; knob < mb_space_knob_count(job->space); knob++) {
        json_auto_t *line = json_array();
        add_values(job, line, base, mb_space_knob_name(job->space, knob));
        size_t before = json_array_size(list);
        size_t i = 0;
        json_t *knobs = NULL;
        json_array_foreach (line, i, knobs)
            if (!json_equal(knobs, base) &&
                (all || (json_array_size(list) == before && can_run(job, knobs))))
                json_array_append(list, knobs);
    }
    return list;
}

static const char *paired_knob(const mb_tuner_job *job, size_t which)
{
    return json_string_value(json_array_get(json_object_get(job->description, "pairs"), which));
}

json_t *mb_variants_pairs(const mb_tuner_job *job, const json_t *fixed)
{
    json_t *list = json_array();
    if (!fixed)
        return list;
    const char *first = paired_knob(job, 0);
    size_t i = 0;
    json_t *value = NULL;
    json_array_foreach (mb_space_knob_values(job->space, knob_named(job->space, first)), i, value) {
        json_auto_t *knobs = mb_json_with(fixed, first, json_incref(value));
        add_values(job, list, knobs, paired_knob(job, 1));
    }
    return list;
}

enum { MOST_BASES = 64 }; /* that are planned, so the base stays near the best */

typedef struct {
    mb_pair_slice slice;
    double distance;
} pairs_base;

/* Fills `bases` with the largest pair slices, and of equals the nearest. Returns their number. */
static size_t bases_around(mb_space *space, const json_t *best, const size_t paired[2],
                           pairs_base bases[MOST_BASES + 1])
{
    g_auto(price_list) prices = distances(space, best);
    for (size_t i = 0; i < prices.stride; i++)
        *price(&prices, paired[0], i) = *price(&prices, paired[1], i) = 0;
    const GArray *slices = mb_space_pair_slices(space, paired);
    size_t count = 0;
    for (guint i = 0; i < slices->len; i++) {
        pairs_base next = {.slice = g_array_index(slices, mb_pair_slice, i)};
        if (count == MOST_BASES && next.slice.count < bases[count - 1].slice.count)
            break;
        next.distance = price_of_point(&prices, space, next.slice.point);
        size_t place = count;
        for (; place > 0 && bases[place - 1].slice.count == next.slice.count &&
               bases[place - 1].distance > next.distance;
             place--)
            bases[place] = bases[place - 1];
        bases[place] = next;
        count = MIN(count + 1, MOST_BASES);
    }
    return count;
}

/* How many points of a pair slice can run, or else no more than `rival`. The last values of a knob
 * are the likeliest to be declined, so they are tried first. */
static size_t pairs_that_run(const mb_tuner_job *job, mb_pair_slice slice, const size_t paired[2],
                             size_t rival)
{
    uint16_t indices[MB_SPACE_MAX_KNOBS];
    memcpy(indices, mb_space_indices(job->space, slice.point),
           mb_space_knob_count(job->space) * sizeof *indices);
    size_t columns = json_array_size(mb_space_knob_values(job->space, paired[1]));
    size_t pairs = columns * json_array_size(mb_space_knob_values(job->space, paired[0]));
    while (pairs-- > 0 && slice.count > rival) {
        indices[paired[0]] = (uint16_t)(pairs / columns);
        indices[paired[1]] = (uint16_t)(pairs % columns);
        int64_t point = mb_space_find_indices(job->space, indices);
        slice.count -= point >= 0 && !runnable(job, (size_t)point);
    }
    return slice.count;
}

json_t *mb_variants_pairs_base(const mb_tuner_job *job, const json_t *best)
{
    const size_t paired[] = {knob_named(job->space, paired_knob(job, 0)),
                             knob_named(job->space, paired_knob(job, 1))};
    if (MAX(paired[0], paired[1]) == mb_space_knob_count(job->space))
        return NULL;
    pairs_base bases[MOST_BASES + 1];
    int64_t point = -1;
    for (size_t i = 0, most = 1, end = bases_around(job->space, best, paired, bases); i < end;
         i++) {
        size_t count = pairs_that_run(job, bases[i].slice, paired, most);
        if (count > most) {
            most = count;
            point = (int64_t)bases[i].slice.point;
        }
    }
    json_t *fixed = knobs_at(job, point);
    json_object_del(fixed, paired_knob(job, 0));
    json_object_del(fixed, paired_knob(job, 1));
    return fixed;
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
