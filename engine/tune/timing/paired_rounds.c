#include "engine/tune/timing/paired_rounds.h"

#include <glib.h>
#include <math.h>

enum { MAX_WARM_UP_VISITS = 24, ROUNDS_FOR_TIGHT = 9 };
static const double SETTLED = 0.02; /* warm-up is over once two visits gain less */
static const double TIGHT = 0.01;
static const double COARSE = 0.04; /* a ratio known less well than this may hide a tenth */
static const double PRECISE = 0.025;
static const double LEAST_DIFFERENCE = 0.02;
static const double CLEAR_LEAD = 0.05;
static const double WIDE_LEAD = 0.2;
static const double CLEAR_DRIFT = 0.05;
static const double BUSY_SCATTER = 0.08;

static bool anchor_failed(const mb_timed_set *set)
{
    return set->series[0].failed;
}

static bool visit(const mb_timed_set *set, size_t which, double *ns)
{
    set->series[which].failed = !set->sampler.sample(set->sampler.context, which, ns);
    return !set->series[which].failed;
}

static double now(const mb_timed_set *set)
{
    return set->sampler.now(set->sampler.context);
}

static void warm_up(const mb_timed_set *set, double until)
{
    double ns[MAX_WARM_UP_VISITS];
    for (int i = 0; i < MAX_WARM_UP_VISITS && visit(set, 0, &ns[i]); i++)
        if (now(set) > until || (i >= 2 && log(ns[i - 2] / ns[i]) < SETTLED))
            break;
}

static void shuffle(size_t *order, size_t count, GRand *random)
{
    for (size_t i = 1; i < count; i++) {
        size_t j = (size_t)g_rand_int_range(random, 0, (gint32)i + 1);
        size_t moved = order[i];
        order[i] = order[j];
        order[j] = moved;
    }
}

static size_t blocks_for(size_t rivals)
{
    return MAX((rivals + MB_BLOCK_RIVALS - 1) / MB_BLOCK_RIVALS, 1);
}

double mb_visits_per_round(size_t count)
{
    return count ? (double)(count + blocks_for(count - 1)) : 0;
}

/* `anchor[0]` is the anchor's time before the block, and `anchor[1]` receives that after it. */
static void run_block(const mb_timed_set *set, const size_t *rivals, size_t count, double *anchor)
{
    for (size_t i = 0; i < count; i++) {
        mb_samples *series = &set->series[rivals[i]];
        visit(set, rivals[i], &series->ns[series->count]);
    }
    if (!visit(set, 0, &anchor[1]))
        return;
    for (size_t i = 0; i < count; i++) {
        mb_samples *series = &set->series[rivals[i]];
        double place = (double)(i + 1) / (double)(count + 1);
        series->anchor[series->count++] = anchor[0] * pow(anchor[1] / anchor[0], place);
    }
}

/* The anchor's visits of one round are close in time, so they count as one sample. */
static void run_round(const mb_timed_set *set, GRand *random)
{
    g_autofree size_t *rivals = g_new0(size_t, set->count);
    size_t count = 0;
    for (size_t i = 1; i < set->count; i++)
        if (!set->series[i].failed)
            rivals[count++] = i;
    shuffle(rivals, count, random);
    size_t blocks = blocks_for(count);
    g_autofree double *times = g_new0(double, blocks + 1);
    visit(set, 0, &times[0]);
    for (size_t block = 0; block < blocks && !anchor_failed(set); block++) {
        size_t first = block * count / blocks;
        run_block(set, rivals + first, (block + 1) * count / blocks - first, &times[block]);
    }
    if (anchor_failed(set))
        return;
    mb_samples *anchor = &set->series[0];
    anchor->ns[anchor->count] = anchor->anchor[anchor->count] =
        mb_hodges_lehmann(times, blocks + 1).value;
    anchor->count++;
}

/* Stopping looks at the widths of intervals and never at where they lie, which would favour the
 * moments when chance makes variants look different. */
static bool is_tight(const mb_timed_set *set)
{
    for (size_t i = 0; i < set->count && !anchor_failed(set); i++) {
        const mb_samples *series = &set->series[i];
        if (!series->failed &&
            (series->count < ROUNDS_FOR_TIGHT ||
             mb_relative_half_width(mb_anchored_time(series, set->series, NULL, 0)) > TIGHT))
            return false;
    }
    return true;
}

static bool is_coarse(const mb_timed_set *set)
{
    for (size_t i = 1; i < set->count && !anchor_failed(set); i++)
        if (!set->series[i].failed &&
            mb_relative_half_width(mb_relative_time(&set->series[i], set->series)) > COARSE)
            return true;
    return false;
}

void mb_race(mb_timed_set *sets, size_t count, double seconds, double overtime, uint32_t seed)
{
    if (count == 0)
        return;
    double began = now(sets);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (const mb_timed_set *set = sets; set < sets + count; set++)
        for (size_t i = 0; i < set->count; i++)
            set->series[i] = (mb_samples){0};
    warm_up(sets, began + seconds / 4);
    bool tight = false;
    for (size_t round = 1; round <= MB_MAX_SAMPLES && !tight; round++) {
        double round_began = now(sets);
        bool coarse = false;
        tight = true;
        for (const mb_timed_set *set = sets; set < sets + count; set++) {
            if (!anchor_failed(set))
                run_round(set, random);
            tight &= is_tight(set);
            coarse |= is_coarse(set);
        }
        double half_a_round = (now(sets) - round_began) / 2;
        double end = began + seconds + (coarse ? overtime : 0);
        if (round >= MB_FEWEST_ROUNDS && now(sets) + half_a_round >= end)
            break;
    }
}

mb_estimate mb_relative_time(const mb_samples *a, const mb_samples *b)
{
    double first[MB_MAX_SAMPLES] = {0};
    double second[MB_MAX_SAMPLES] = {0};
    size_t count = MIN(a->count, b->count);
    for (size_t i = 0; i < count; i++) {
        first[i] = a->ns[i] / a->anchor[i];
        second[i] = b->ns[i] / b->anchor[i];
    }
    return mb_paired_ratio(first, second, count);
}

/* The interval is as wide as that of each round's own estimate, so that the anchor's noise, which
 * is in both factors, is not counted twice. */
mb_estimate mb_anchored_time(const mb_samples *series, const mb_samples *anchor,
                             const mb_estimate *earlier, size_t earlier_count)
{
    mb_estimate level = mb_hodges_lehmann(anchor->ns, anchor->count);
    double by_round[MB_MAX_SAMPLES] = {0};
    for (size_t i = 0; i < series->count; i++)
        by_round[i] = series->ns[i] / series->anchor[i] * anchor->ns[i];
    mb_estimate own = mb_hodges_lehmann(by_round, series->count);
    double ratio = mb_relative_time(series, anchor).value;
    double ns = level.value * ratio;
    mb_estimate time = {ns, MIN(own.low, ns * own.low / own.value),
                        MAX(own.high, ns * own.high / own.value)};
    for (const mb_estimate *then = earlier; earlier_count-- > 0; then++)
        if (then->high < level.low || then->low > level.high) {
            time.low = MIN(time.low, then->value * ratio);
            time.high = MAX(time.high, then->value * ratio);
        }
    return time;
}

double mb_rounds_needed(const mb_samples *rival)
{
    const double student = 2.2; /* its quantile for about a dozen rounds */
    double count = (double)rival->count;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < rival->count; i++) {
        double ratio = log(rival->ns[i] / rival->anchor[i]);
        sum += ratio;
        squares += ratio * ratio;
    }
    return (squares - sum * sum / count) / (count - 1) * pow(student / PRECISE, 2);
}

bool mb_beats(const mb_samples *a, const mb_samples *b)
{
    mb_estimate ratio = mb_relative_time(b, a);
    return mb_differs(ratio) && ratio.value > 1 + LEAST_DIFFERENCE;
}

bool mb_replaces_anchor(const mb_samples *rival, const mb_samples *anchor)
{
    double leads[MB_MAX_SAMPLES] = {0};
    size_t clear = 0;
    for (size_t i = 0; i < rival->count; i++) {
        leads[i] = rival->anchor[i] / rival->ns[i];
        clear += leads[i] > 1 + CLEAR_LEAD;
    }
    return mb_beats(rival, anchor) || 4 * clear >= 3 * rival->count ||
           mb_median(leads, rival->count).value > 1 + WIDE_LEAD;
}

mb_disturbance mb_find_disturbance(const mb_samples *series, size_t count)
{
    size_t rounds = series[0].count;
    size_t third = rounds / 3;
    g_autofree double *changes = g_new(double, count *rounds);
    g_autofree double *steps = g_new(double, count *rounds);
    size_t change_count = 0;
    size_t step_count = 0;
    for (const mb_samples *one = series; one < series + count; one++) {
        for (size_t i = 0; i < third; i++)
            changes[change_count++] = one->ns[rounds - third + i] / one->ns[i];
        for (size_t i = 1; i < rounds; i++)
            steps[step_count++] = exp(fabs(log(one->ns[i] / one->ns[i - 1])));
    }
    mb_estimate change = mb_median(changes, change_count);
    bool clear = change.low > 1 + CLEAR_DRIFT || change.high < 1 - CLEAR_DRIFT;
    double scatter = mb_median(steps, step_count).value - 1;
    return (mb_disturbance){clear ? change.value - 1 : 0, scatter, scatter > BUSY_SCATTER};
}
