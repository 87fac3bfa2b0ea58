#include "engine/tune/search/observations.h"

#include <math.h>

static const double RANK_OFFSET = 10;
static const double SPEED_SHARE = 0.3; /* of a value; the rest comes from the rank */

size_t mb_observations_faster(const GArray *results, double time)
{
    size_t count = 0;
    for (size_t i = 0; i < results->len; i++)
        count += g_array_index(results, mb_timed_point, i).time < time;
    return count;
}

static void standardise(double *values, size_t count)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += (values[i] - mean) * (values[i] - mean) / (double)count;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - mean) / sqrt(variance + 1e-12);
}

/* Both parts ignore how slow the slow points are. The logarithm of the rank spreads out the fast
 * ones, and the speed tells a large gain from one within the noise. */
void mb_observations_values(const GArray *results, double *values)
{
    size_t count = results->len;
    g_autofree double *speeds = g_new(double, count);
    double best = INFINITY;
    for (size_t i = 0; i < count; i++)
        best = fmin(best, g_array_index(results, mb_timed_point, i).time);
    for (size_t i = 0; i < count; i++) {
        double time = g_array_index(results, mb_timed_point, i).time;
        values[i] = log((double)mb_observations_faster(results, time) + RANK_OFFSET);
        speeds[i] = time > best ? best / time : 1;
    }
    standardise(values, count);
    standardise(speeds, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (1 - SPEED_SHARE) * values[i] - SPEED_SHARE * speeds[i];
}

static int by_time(const void *a, const void *b)
{
    double first = ((const mb_timed_point *)a)->time, second = ((const mb_timed_point *)b)->time;
    return (first > second) - (first < second);
}

void mb_observations_thin(GArray *results, size_t kept, size_t best, GRand *random)
{
    g_array_sort(results, by_time);
    mb_timed_point *all = &g_array_index(results, mb_timed_point, 0);
    for (size_t i = best; i < kept; i++) {
        gint32 chosen = g_rand_int_range(random, (gint32)i, (gint32)results->len);
        mb_timed_point displaced = all[i];
        all[i] = all[chosen];
        all[chosen] = displaced;
    }
    g_array_set_size(results, (guint)kept);
}
