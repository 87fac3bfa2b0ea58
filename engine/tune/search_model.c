#include "engine/tune/search_model.h"

#include <math.h>

enum { CAPACITY = MB_MODEL_CAPACITY, LANES = 8 };

static const float NOISE = 0.01F; /* as a share of the values' variance */

/* Two points correlate as exp(−d), where d is the mean of `dissimilarity` over the knobs. */
static const double CATEGORY = 2.5;    /* between words, or the two values of a switch */
static const double ANY_CHANGE = 0.75; /* between integers; these three add up */
static const double DISTANCE = 1.5;
static const double POWER_OF_TWO = 1; /* hardware treats 64 and 128 more alike than 64 and 80 */

struct mb_model {
    const mb_space *space;
    size_t varied_count, varied[MB_SPACE_MAX_KNOBS]; /* the knobs with several values */
    size_t value_count, offsets[MB_SPACE_MAX_KNOBS]; /* their values, laid end to end */
    uint32_t generation;                             /* probes of an earlier one start again */
    size_t count;
    float *likeness[CAPACITY];        /* for each point, every value's factor in a correlation */
    float factor[CAPACITY][CAPACITY]; /* Cholesky's, with reciprocals on the diagonal */
    float weights[CAPACITY];          /* factor⁻¹ (values − level) */
    double level, amplitude;
};

mb_model *mb_model_new(const mb_space *space)
{
    mb_model *model = g_new0(mb_model, 1);
    model->space = space;
    for (size_t knob = 0; knob < mb_space_knob_count(space); knob++) {
        size_t count = json_array_size(mb_space_knob_values(space, knob));
        if (count > 1) {
            model->offsets[model->varied_count] = model->value_count;
            model->varied[model->varied_count++] = knob;
            model->value_count += count;
        }
    }
    return model;
}

void mb_model_clear(mb_model *model)
{
    while (model->count > 0)
        g_free(model->likeness[--model->count]);
    model->generation++;
}

void mb_model_free(mb_model *model)
{
    mb_model_clear(model);
    g_free(model);
}

static bool is_power_of_two(const json_t *value)
{
    uint64_t number = (uint64_t)json_integer_value(value);
    return (number & (number - 1)) == 0;
}

static double dissimilarity(const json_t *values, size_t i, size_t j)
{
    const json_t *a = json_array_get(values, i), *b = json_array_get(values, j);
    size_t count = json_array_size(values);
    if (i == j)
        return 0;
    if (count == 2 || json_is_string(a) || json_is_string(b))
        return CATEGORY;
    return ANY_CHANGE + DISTANCE * fabs((double)i - (double)j) / sqrt((double)count - 1) +
           POWER_OF_TWO * (is_power_of_two(a) != is_power_of_two(b));
}

static float *likeness_of(const mb_model *model, const uint16_t *indices)
{
    float *likeness = g_new(float, model->value_count);
    for (size_t i = 0; i < model->varied_count; i++) {
        const json_t *values = mb_space_knob_values(model->space, model->varied[i]);
        for (size_t value = 0; value < json_array_size(values); value++)
            likeness[model->offsets[i] + value] =
                (float)exp(-dissimilarity(values, indices[model->varied[i]], value) /
                           (double)model->varied_count);
    }
    return likeness;
}

static float correlation(const mb_model *model, size_t member, const uint16_t *indices)
{
    float product = 1;
    for (size_t i = 0; i < model->varied_count; i++)
        product *= model->likeness[member][model->offsets[i] + indices[model->varied[i]]];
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
        substitute(model, row, i, correlation(model, i, indices));
    row[model->count] = 1 / sqrtf(fmaxf(1 + NOISE - dot(row, row, model->count), NOISE));
    model->likeness[model->count++] = likeness_of(model, indices);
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
                                correlation(model, probe->known, indices));
        probe->explained += part * part;
    }
    return (mb_prediction){model->level + dot(probe->projection, model->weights, model->count),
                           model->amplitude * sqrtf(MAX(1 - probe->explained, 0))};
}
