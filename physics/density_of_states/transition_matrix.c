/* The unknowns are the rises of ln g from one open bin to the next. The normal equations are then
 * banded, and stay well conditioned however many bins there are. */
#include "physics/density_of_states/transition_matrix.h"

#include <glib.h>
#include <math.h>

typedef struct {
    size_t count, band;
    double *matrix; /* [row][column − row], for the upper half of the band */
    double *side;
} equations;

static double *entry(const equations *system, size_t row, size_t column)
{
    return &system->matrix[row * system->band + column - row];
}

/* The rises first … end − 1 add up to `sum`. */
static void add_sum(const equations *system, size_t first, size_t end, double sum, double weight)
{
    for (size_t row = first; row < end; row++) {
        system->side[row] += weight * sum;
        for (size_t column = row; column < end; column++)
            *entry(system, row, column) += weight;
    }
}

static void add_prior(const equations *system, const size_t *bins, double stiffness)
{
    for (size_t row = 0; row < system->count; row++)
        *entry(system, row, row) += 1e-9 * stiffness; /* with no counts at all, ln g is level */
    for (size_t row = 0; row + 1 < system->count; row++) {
        double here = 1 / (double)(bins[row + 1] - bins[row]);
        double next = 1 / (double)(bins[row + 2] - bins[row + 1]);
        *entry(system, row, row) += stiffness * here * here;
        *entry(system, row, row + 1) -= stiffness * here * next;
        *entry(system, row + 1, row + 1) += stiffness * next * next;
    }
}

/* Gaussian elimination, which needs no pivoting on a positive definite matrix. The solution
 * replaces the right-hand side. */
static void solve(const equations *system)
{
    for (size_t pivot = 0; pivot < system->count; pivot++) {
        size_t end = MIN(pivot + system->band, system->count);
        for (size_t row = pivot + 1; row < end; row++) {
            double factor = *entry(system, pivot, row) / *entry(system, pivot, pivot);
            for (size_t column = row; column < end; column++)
                *entry(system, row, column) -= factor * *entry(system, pivot, column);
            system->side[row] -= factor * system->side[pivot];
        }
    }
    for (size_t row = system->count; row-- > 0;) {
        for (size_t column = row + 1; column < MIN(row + system->band, system->count); column++)
            system->side[row] -= *entry(system, row, column) * system->side[column];
        system->side[row] /= *entry(system, row, row);
    }
}

static double visits(const double *row, size_t moves)
{
    double sum = 0;
    for (size_t move = 0; move < moves; move++)
        sum += row[move];
    return sum;
}

static size_t root(size_t *parent, size_t node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

/* Returns whether the pairs link all bins. */
static bool add_pairs(const equations *system, const mb_spectrum *spectrum, const size_t *bins,
                      const double *counts)
{
    size_t moves = mb_moves(spectrum);
    size_t joins = 0;
    g_autofree size_t *parent = g_new(size_t, system->count + 1);
    for (size_t i = 0; i <= system->count; i++)
        parent[i] = i;
    for (size_t i = 0; i < system->count; i++) {
        for (size_t j = i + 1; j <= system->count && bins[j] - bins[i] <= spectrum->reach; j++) {
            const double *low = counts + bins[i] * moves;
            const double *high = counts + bins[j] * moves;
            double up = low[spectrum->reach + (bins[j] - bins[i])];
            double down = high[spectrum->reach - (bins[j] - bins[i])];
            if (up <= 0 || down <= 0)
                continue;
            add_sum(system, i, j, log(up / visits(low, moves) * visits(high, moves) / down),
                    up * down / (up + down));
            size_t joined = root(parent, i);
            joins += root(parent, j) != joined;
            parent[root(parent, j)] = joined;
        }
    }
    return joins == system->count;
}

bool mb_ln_g_from_transitions(const mb_spectrum *spectrum, const double *counts, double stiffness,
                              double *ln_g)
{
    g_autofree size_t *bins = g_new0(size_t, spectrum->bins);
    size_t open = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            bins[open++] = bin;
    g_assert(open > 1);

    size_t band = MAX(spectrum->reach, 2);
    g_autofree double *matrix = g_new0(double, open *band);
    g_autofree double *rises = g_new0(double, open);
    const equations system = {open - 1, band, matrix, rises};
    bool linked = add_pairs(&system, spectrum, bins, counts);
    add_prior(&system, bins, stiffness);
    solve(&system);

    ln_g[bins[0]] = 0;
    for (size_t i = 1; i < open; i++)
        ln_g[bins[i]] = ln_g[bins[i - 1]] + rises[i - 1];
    return linked;
}
