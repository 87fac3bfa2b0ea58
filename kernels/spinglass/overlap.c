/* Turning one replica over changes the sign of q and not the energy, so only |q| is counted.
 *
 * Each of the method's rows has a header, and then a histogram for each *unit* that the jackknife
 * leaves out. Like the method's, a unit is a group of chains or, where those are few, a block in
 * time of one chain. */
#include "kernels/spinglass/overlap.h"

#include "kernels/spinglass/model.h"
#include "physics/statistics/jackknife.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LAST_BIN = 512 }; /* at most */
enum { TAKEN, BLOCK_LENGTH, HEADER };

/* N|q|/2 is a whole number, the *level*. */
typedef struct {
    size_t top_level;
    size_t levels; /* in a bin: odd, so that the first is centred on q = 0 */
    size_t bins;
    size_t group_size, groups, blocks; /* of chains, and of each group in time */
    size_t row_size;
} layout;

static layout layout_of(const mb_canonical_model *model)
{
    layout own = {.top_level = model->sites / 2, .levels = 1};
    while ((own.top_level + own.levels / 2) / own.levels > LAST_BIN)
        own.levels += 2;
    own.bins = (own.top_level + own.levels / 2) / own.levels + 1;
    own.blocks = mb_canonical_time_parts(model);
    const size_t sets = mb_divide_up(model->chains, model->related);
    own.group_size = own.blocks > 1 ? 1 : mb_divide_up(sets, MB_MAX_GROUPS) * model->related;
    own.groups = mb_divide_up(model->chains, own.group_size);
    own.row_size = HEADER + own.blocks * own.groups * own.bins;
    return own;
}

/* The list grows as needed, since a checkpoint may have come without it. */
static uint64_t *row_of(const mb_canonical_model *model, const layout *own, size_t row)
{
    GArray *counts = (GArray *)model->data;
    if (counts->len < (row + 1) * own->row_size)
        g_array_set_size(counts, (guint)((row + 1) * own->row_size));
    return &g_array_index(counts, uint64_t, row * own->row_size);
}

static void merge_blocks(const layout *own, uint64_t *row)
{
    const size_t size = own->groups * own->bins;
    uint64_t *counts = row + HEADER;
    for (size_t block = 0; block < own->blocks / 2; block++)
        for (size_t i = 0; i < size; i++)
            counts[block * size + i] =
                counts[2 * block * size + i] + counts[(2 * block + 1) * size + i];
    memset(counts + own->blocks / 2 * size, 0, own->blocks / 2 * size * sizeof *counts);
    row[BLOCK_LENGTH] *= 2;
}

/* Count a measurement, and return its block. */
static size_t next_block(const layout *own, uint64_t *row)
{
    const uint64_t number = row[TAKEN]++;
    if (own->blocks == 1)
        return 0;
    row[BLOCK_LENGTH] = MAX(row[BLOCK_LENGTH], 1);
    if (number / row[BLOCK_LENGTH] >= own->blocks)
        merge_blocks(own, row);
    return MIN(number / row[BLOCK_LENGTH], own->blocks - 1);
}

void mb_glass_count_overlaps(const mb_canonical_model *model, size_t rung, uint64_t number)
{
    const layout own = layout_of(model);
    uint64_t *row = row_of(model, &own, rung);
    if (number == 0)
        memset(row, 0, own.row_size * sizeof *row);
    uint64_t *counts = row + HEADER + next_block(&own, row) * own.groups * own.bins;
    const mb_glass_reading *readings = mb_data(model->state, MB_GLASS_READINGS_FIELD);
    const unsigned top = (unsigned)own.top_level, levels = (unsigned)own.levels;
    for (size_t first = 0; first < model->chains; first += own.group_size, counts += own.bins) {
        for (size_t chain = first; chain < MIN(first + own.group_size, model->chains); chain++) {
            const unsigned different = readings[chain * model->rungs + rung].different;
            const unsigned level = MAX(different, top) - MIN(different, top);
            counts[(MIN(level, top) + levels / 2) / levels]++;
        }
    }
}

void mb_glass_inherit_overlaps(const mb_canonical_model *model, const mb_canonical_model *earlier)
{
    const layout own = layout_of(model);
    g_autoptr(GArray) passed = mb_canonical_passed_rows(earlier);
    for (guint i = 0; i < passed->len; i++)
        memcpy(row_of(model, &own, model->rungs + i),
               row_of(earlier, &own, g_array_index(passed, mb_passed_row, i).index),
               own.row_size * sizeof(uint64_t));
}

/* A row's histograms, and the sum of each. */
typedef struct {
    const layout *own;
    const uint64_t *counts;
    size_t units, filled;
    double *weights, weight;
} histograms;

/* The share of the counts that lie in a bin. For such a mean, the jackknife has a closed form. */
static double share_of(const histograms *all, size_t bin, double *error)
{
    double share = 0;
    for (size_t unit = 0; unit < all->units; unit++)
        share += (double)all->counts[unit * all->own->bins + bin];
    share /= all->weight;
    double squares = 0;
    for (size_t unit = 0; unit < all->units; unit++) {
        const double weight = all->weights[unit];
        const double count = (double)all->counts[unit * all->own->bins + bin];
        if (weight > 0)
            squares += weight / (all->weight - weight) * pow(count / weight - share, 2);
    }
    *error = squares > 0 && all->filled > 1
                 ? sqrt(squares / (double)all->filled) * mb_error_widening(all->filled)
                 : NAN;
    return share;
}

static void add_distribution(const layout *own, const uint64_t *row, double beta,
                             mb_result_table *table)
{
    const size_t units = own->blocks * own->groups;
    g_autofree double *weights = g_new0(double, units);
    histograms all = {own, row + HEADER, units, .weights = weights};
    for (size_t unit = 0; unit < units; unit++) {
        for (size_t bin = 0; bin < own->bins; bin++)
            weights[unit] += (double)all.counts[unit * own->bins + bin];
        all.weight += weights[unit];
        all.filled += weights[unit] > 0;
    }
    const double top = (double)own->top_level, levels = (double)own->levels;
    const long last = (long)own->bins - 1;
    for (long place = -last; place <= last; place++) {
        const size_t bin = (size_t)labs(place);
        const double low = ((double)bin - 0.5) * levels;
        const double high = fmin(low + levels, top + 0.5);
        const double width = (high - low) / top;
        const double both_signs = bin ? 2 * width : width;
        double error = NAN;
        const double share = share_of(&all, bin, &error);
        mb_result_table_add(table, (double[]){beta, copysign((low + high) / 2 / top, (double)place),
                                              share / both_signs, error / both_signs, width});
    }
}

void mb_glass_report_overlaps(const mb_canonical_model *model, mb_findings *findings)
{
    const layout own = layout_of(model);
    g_autoptr(GArray) passed = mb_canonical_passed_rows(model);
    mb_result_table *table = NULL;
    size_t partial = 0;
    for (guint i = 0; i < passed->len; i++) {
        const mb_passed_row result = g_array_index(passed, mb_passed_row, i);
        const uint64_t *row = row_of(model, &own, result.index);
        /* The checks vouch for all measurements together, and the errors for long blocks. */
        if (2 * row[TAKEN] < result.measurements) {
            partial++;
            continue;
        }
        if (!table)
            table = mb_findings_add_table(findings, "overlap", "beta,q,P,P_error,width");
        add_distribution(&own, row, result.beta, table);
    }
    if (partial)
        mb_findings_warn(findings,
                         "overlap.csv lacks %zu of %u temperatures, as most of their measurements "
                         "come from a version that kept no P(q). To get it, resume with twice "
                         "as many simulation.measurements",
                         partial, passed->len);
}
