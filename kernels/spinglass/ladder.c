#include "kernels/spinglass/ladder.h"

#include <math.h>
#include <stdlib.h>

/* The hot end lies from here to MB_GLASS_WARM, and midway if it is a helper. */
static const double HOTTEST_END = 0.4;

/* The spread of the energy is near σ = SPREAD × DECAY × e^(−DECAY β) √(dN), from the hot end on. A
 * gap of width ∫σ dβ accepts a share erfc(width / 2) of its swaps: 29% at the widest. */
static const double SPREAD = 1.3, DECAY = 1.3, WIDEST_GAP = 1.5;

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool take_listed(mb_reals listed, mb_glass_ladder *ladder, mb_error *error)
{
    double *betas = ladder->betas;
    ladder->rungs = listed.count;
    if (ladder->rungs > MB_GLASS_MAX_TEMPERATURES)
        return mb_refuse(
            error, "simulation.betas" MB_CAUSE "the limit is %d temperatures" MB_REMEDY "Use fewer",
            MB_GLASS_MAX_TEMPERATURES);
    for (size_t t = 0; t < ladder->rungs; t++)
        betas[t] = mb_reals_at(listed, t);
    qsort(betas, ladder->rungs, sizeof *betas, ascending);
    for (size_t t = 1; t < ladder->rungs; t++)
        if (betas[t] == betas[t - 1])
            return mb_refuse(
                error, "simulation.betas" MB_CAUSE "%g is listed twice" MB_REMEDY "List it once",
                betas[t]);
    return true;
}

static bool take_even(const mb_glass *glass, const mb_glass_settings *settings,
                      mb_glass_ladder *ladder, mb_error *error)
{
    ladder->rungs = glass->wanted;
    if (ladder->rungs > 1 && settings->beta_min >= settings->beta_max)
        return mb_refuse(error,
                         "simulation.beta_min" MB_CAUSE "the ladder has no length" MB_REMEDY
                         "Use less than beta_max, which is %g",
                         settings->beta_max);
    mb_glass_even_ladder(settings->beta_min, settings->beta_max, ladder->rungs, ladder->betas);
    return true;
}

size_t mb_glass_hot_end(const double *betas, size_t rungs)
{
    size_t end = 0;
    if (betas[rungs - 1] > MB_GLASS_WARM)
        while (betas[end] < HOTTEST_END && betas[end + 1] <= MB_GLASS_WARM)
            end++;
    return end;
}

static void insert_helper(mb_glass_ladder *ladder, double beta)
{
    size_t t = ladder->rungs++;
    for (; t > 0 && ladder->betas[t - 1] > beta; t--) {
        ladder->betas[t] = ladder->betas[t - 1];
        ladder->helpers[t] = ladder->helpers[t - 1];
    }
    ladder->betas[t] = beta;
    ladder->helpers[t] = true;
    ladder->helper_count++;
}

/* Give one helper after another to the gap whose parts are the widest. */
static void bridge_gaps(const mb_lattice *lattice, size_t most, mb_glass_ladder *ladder)
{
    const double scale = SPREAD * sqrt((double)(lattice->dimensions * lattice->sites));
    const size_t first = mb_glass_hot_end(ladder->betas, ladder->rungs);
    const size_t gaps = ladder->rungs - 1 - first;
    double starts[MB_GLASS_MAX_TEMPERATURES]; /* as e^(−DECAY β) */
    double lengths[MB_GLASS_MAX_TEMPERATURES];
    unsigned parts[MB_GLASS_MAX_TEMPERATURES];
    for (size_t gap = 0; gap < gaps; gap++) {
        starts[gap] = exp(-DECAY * ladder->betas[first + gap]);
        lengths[gap] = starts[gap] - exp(-DECAY * ladder->betas[first + gap + 1]);
        parts[gap] = 1;
    }
    for (size_t given = ladder->helper_count; gaps > 0 && given < most; given++) {
        size_t widest = 0;
        for (size_t gap = 1; gap < gaps; gap++)
            if (lengths[gap] / parts[gap] > lengths[widest] / parts[widest])
                widest = gap;
        if (scale * lengths[widest] / parts[widest] <= WIDEST_GAP)
            break;
        parts[widest]++;
    }
    for (size_t gap = 0; gap < gaps; gap++)
        for (unsigned part = 1; part < parts[gap]; part++)
            insert_helper(ladder, -log(starts[gap] - lengths[gap] * part / parts[gap]) / DECAY);
}

bool mb_glass_make_ladder(const mb_glass *glass, const mb_glass_settings *settings,
                          mb_glass_ladder *ladder, mb_error *error)
{
    const mb_reals listed = settings->canonical.betas;
    *ladder = (mb_glass_ladder){0};
    if (listed.count ? !take_listed(listed, ladder, error)
                     : !take_even(glass, settings, ladder, error))
        return false;
    const size_t most = MIN(MB_GLASS_MAX_TEMPERATURES - ladder->rungs, glass->helpers);
    if (most == 0 || ladder->betas[ladder->rungs - 1] <= MB_GLASS_WARM)
        return true;
    const double hot_end = ladder->betas[mb_glass_hot_end(ladder->betas, ladder->rungs)];
    if (hot_end < HOTTEST_END || hot_end > MB_GLASS_WARM)
        insert_helper(ladder, (HOTTEST_END + MB_GLASS_WARM) / 2);
    bridge_gaps(&glass->lattice, most, ladder);
    return true;
}
