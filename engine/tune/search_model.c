#include "engine/tune/search_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY = MB_MODEL_CAPACITY, LANES = 8, FIT_POINTS = 128, FIT_PASSES = 2 };

static const float NOISE = 0.01F;      /* as a share of the values' variance */
static const double USUAL_RATE = 0.5;  /* of a knob's loss of correlation; see set_rate */
static const double RATE_SPREAD = 1.0; /* the prior's standard deviation, in ln rate */

/* The correlation of two points is a product over the knobs of a function of their indices. */
typedef struct {
    size_t count, integers; /* of its values; the integers come first, and only they are ordered */
    double rate;
    float *by_distance;
    float unrelated;
} knob_kernel;

struct mb_model {
    const mb_space *space;
    size_t knob_count;
    knob_kernel knobs[MB_SPACE_MAX_KNOBS];
    uint32_t generation; /* probes of an earlier one start again */
    size_t count;
    const uint16_t *points[CAPACITY];
    float factor[CAPACITY][CAPACITY]; /* Cholesky's, with reciprocals on the diagonal */
    float weights[CAPACITY];          /* factor⁻¹ (values − level) */
    double level, amplitude;
};

static void set_rate(knob_kernel *knob, double rate)
{
    knob->rate = rate;
    knob->unrelated = (float)exp(-rate);
    for (size_t distance = 0; distance < knob->integers; distance++)
        knob->by_distance[distance] =
            (float)exp(-rate * (double)distance / sqrt((double)MAX(knob->integers - 1, 1)));
}

mb_model *mb_model_new(const mb_space *space)
{
    mb_model *model = g_new0(mb_model, 1);
    model->space = space;
    model->knob_count = mb_space_knob_count(space);
    for (size_t i = 0; i < model->knob_count; i++) {
        knob_kernel *knob = &model->knobs[i];
        const json_t *values = mb_space_knob_values(space, i);
        knob->count = json_array_size(values);
        while (json_is_integer(json_array_get(values, knob->integers)))
            knob->integers++;
        knob->by_distance = g_new(float, knob->integers);
        set_rate(knob, USUAL_RATE);
    }
    return model;
}

void mb_model_free(mb_model *model)
{
    for (size_t i = 0; model && i < model->knob_count; i++)
        g_free(model->knobs[i].by_distance);
    g_free(model);
}

static float correlation(const mb_model *model, const uint16_t *a, const uint16_t *b)
{
    float product = 1;
    for (size_t i = 0; i < model->knob_count; i++) {
        const knob_kernel *knob = &model->knobs[i];
        if (MAX(a[i], b[i]) < knob->integers)
            product *= knob->by_distance[abs(a[i] - b[i])];
        else if (a[i] != b[i])
            product *= knob->unrelated;
    }
    return product;
}

/* Separate sums let the compiler vectorise without reordering any of them. */
static float dot(const float *a, const float *b, size_t count)
{
    float sums[LANES] = {0}, total = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        total += a[i] * b[i];
    for (size_t lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

/* One step of forward substitution. */
static float substitute(const mb_model *model, float *solution, size_t row, float value)
{
    solution[row] = (value - dot(model->factor[row], solution, row)) * model->factor[row][row];
    return solution[row];
}

void mb_model_add(mb_model *model, uint32_t point)
{
    if (model->count == CAPACITY)
        return;
    const uint16_t *indices = mb_space_indices(model->space, point);
    float *row = model->factor[model->count];
    for (size_t i = 0; i < model->count; i++)
        substitute(model, row, i, correlation(model, model->points[i], indices));
    row[model->count] = 1 / sqrtf(fmaxf(1 + NOISE - dot(row, row, model->count), NOISE));
    model->points[model->count++] = indices;
}

/* The level is the generalised least-squares mean: a cluster of good points counts as few, so
 * that unexplored regions are not expected to be as good. */
void mb_model_set_values(mb_model *model, const double *values)
{
    size_t count = model->count;
    float ones[CAPACITY];
    for (size_t i = 0; i < count; i++) {
        substitute(model, ones, i, 1);
        substitute(model, model->weights, i, (float)values[i]);
    }
    model->level = count ? dot(ones, model->weights, count) / dot(ones, ones, count) : 0;
    for (size_t i = 0; i < count; i++)
        model->weights[i] -= (float)model->level * ones[i];
    model->amplitude =
        sqrt(1e-9 + dot(model->weights, model->weights, count) / (double)MAX(count, 1));
}

static void rebuild(mb_model *model, const uint32_t *points, const double *values, size_t count)
{
    model->generation++;
    model->count = 0;
    for (size_t i = 0; i < count; i++)
        mb_model_add(model, points[i]);
    mb_model_set_values(model, values);
}

/* The log posterior of the knobs' rates, but for a constant. */
static double evidence(const mb_model *model)
{
    double total = -(double)model->count * log(model->amplitude);
    for (size_t i = 0; i < model->count; i++)
        total += logf(model->factor[i][i]);
    for (size_t i = 0; i < model->knob_count; i++)
        total -= 0.5 * pow(log(model->knobs[i].rate / USUAL_RATE) / RATE_SPREAD, 2);
    return total;
}

void mb_model_refit(mb_model *model, const uint32_t *points, const double *values, size_t count)
{
    size_t used = MIN(count, FIT_POINTS);
    rebuild(model, points, values, used);
    double best = evidence(model);
    for (size_t turn = 0; turn < FIT_PASSES * model->knob_count; turn++) {
        knob_kernel *knob = &model->knobs[turn % model->knob_count];
        double rate = knob->rate;
        for (int up = 0; up < 2 && knob->count > 1; up++) {
            set_rate(knob, up ? rate * 2 : rate / 2);
            rebuild(model, points, values, used);
            if (evidence(model) > best) {
                best = evidence(model);
                break;
            }
            set_rate(knob, rate);
        }
    }
    rebuild(model, points, values, count);
}

mb_prediction mb_model_predict(const mb_model *model, mb_probe *probe)
{
    if (probe->generation != model->generation) {
        probe->generation = model->generation;
        probe->known = 0;
        probe->explained = 0;
    }
    const uint16_t *indices = mb_space_indices(model->space, probe->point);
    for (; probe->known < model->count; probe->known++) {
        float part = substitute(model, probe->projection, probe->known,
                                correlation(model, model->points[probe->known], indices));
        probe->explained += part * part;
    }
    return (mb_prediction){model->level + dot(probe->projection, model->weights, model->count),
                           model->amplitude * sqrtf(fmaxf(1 - probe->explained, 0))};
}
