#include "physics/methods/multicanonical/cudamuca.h"

#include <glib.h>
#include <math.h>

enum { FIRST_WIDTH = 10, THERMALISATION_PER_BIN = 30, SLOPE_BINS = 10, LOWEST_PEAK = 1024 };

/* The outermost bins with more than one count. Returns whether there are any. */
static bool visited_range(const mb_spectrum *spectrum, const uint64_t *histogram, size_t *first,
                          size_t *last)
{
    *first = spectrum->bins;
    *last = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        if (histogram[bin] > 1) {
            *first = MIN(*first, bin);
            *last = bin;
        }
    }
    return *first <= *last;
}

/* The width at which the histogram spans the window: N for the whole range. */
static size_t full_width(const mb_spectrum *spectrum)
{
    return mb_last_open(spectrum) - mb_first_open(spectrum);
}

void mb_cudamuca_plan(mb_cudamuca_schedule *schedule, const mb_spectrum *spectrum, uint64_t walkers,
                      const uint64_t *histogram)
{
    size_t first = 0;
    size_t last = 0;
    if (!histogram)
        *schedule = (mb_cudamuca_schedule){.width = FIRST_WIDTH, .run = 1};
    else if (visited_range(spectrum, histogram, &first, &last))
        schedule->width = MAX(schedule->width, last - first);
    if (schedule->width < full_width(spectrum))
        schedule->run = 6 * pow((double)schedule->width, MB_CUDAMUCA_EXPONENT) / (double)walkers;
    else
        schedule->run = fmin(1.1 * schedule->run, 0x1p60 / (double)walkers);
    schedule->thermalisation = THERMALISATION_PER_BIN * schedule->width;
    schedule->steps = (uint64_t)schedule->run + 1;
}

/* Continue the line from `inner` through `edge` over the bins begin … end − 1. */
static void extend(double *ln_w, size_t inner, size_t edge, size_t begin, size_t end)
{
    double slope = (ln_w[edge] - ln_w[inner]) / ((double)edge - (double)inner);
    for (size_t bin = begin; bin < end; bin++)
        if (isfinite(ln_w[bin]))
            ln_w[bin] = (float)(ln_w[edge] + slope * ((double)bin - (double)edge));
}

/* Each iteration lowers every weight, until floats would no longer resolve their differences. */
static void recentre(const mb_spectrum *spectrum, double *ln_w)
{
    double highest = -INFINITY;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        highest = fmax(highest, ln_w[bin]);
    for (size_t bin = 0; highest < -LOWEST_PEAK && bin < spectrum->bins; bin++)
        ln_w[bin] = (float)(ln_w[bin] - highest);
}

void mb_cudamuca_update(const mb_spectrum *spectrum, const uint64_t *histogram, bool extrapolate,
                        double *ln_w)
{
    size_t first = 0;
    size_t last = 0;
    if (!visited_range(spectrum, histogram, &first, &last))
        return;
    for (size_t bin = first; bin <= last; bin++)
        if (histogram[bin] > 0)
            ln_w[bin] = (float)ln_w[bin] - (float)log((double)(float)histogram[bin]);
    recentre(spectrum, ln_w);
    if (!extrapolate || first == last)
        return;
    size_t low = MIN(first + SLOPE_BINS, last);
    size_t high = last - MIN(SLOPE_BINS, last - first);
    while (histogram[low] == 0)
        low++;
    while (histogram[high] == 0)
        high--;
    extend(ln_w, low, first, 0, first);
    extend(ln_w, high, last, last + 1, spectrum->bins);
}
