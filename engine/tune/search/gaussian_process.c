#include "engine/tune/search/gaussian_process.h"

#include <math.h>
#include <string.h>

enum { CAPACITY = MB_GP_CAPACITY, LANES = 8, LEARNING_STEPS = 3 };
G_STATIC_ASSERT(MB_MAX_FEATURES % LANES == 0);

/* The model's assumptions before any result is known. */
static const float NOISE = 0.003F;       /* as a share of the values' variance */
static const float LEAST_NOISE = 3e-4F;  /* keeps the Cholesky factor stable in single precision */
static const float NOISE_SPREAD = 1;     /* the standard deviation of its logarithm, */
static const float WEIGHT_SPREAD = 0.7F; /* and of the logarithm of a feature's weight */
static const float UNALIGNED = 0.7F;     /* the cost of an integer that is no power of two */
static const float PRIOR_SHARE = 0.5F;   /* the share of the priors' predictions that holds here, */
static const float PRIOR_SHARE_SPREAD = 0.5F; /* give or take this */

static const float FIRST_STEP = 0.3F; /* of learning, in a logarithm */

/* Two points correlate as exp(−d), where d sums their differences in the features, each weighted.
 * Priors, the models of related problems, are regressors whose coefficients are integrated out,
 * which adds a linear covariance. */
struct mb_gp {
    const mb_features *features;
    size_t width; /* the features, and then zeros up to a multiple of LANES */
    float weights[MB_MAX_FEATURES], noise;
    mb_gp *priors[MB_GP_MAX_PRIORS];
    size_t prior_count;

    uint32_t generation; /* probes of an earlier one start again */
    size_t count;
    float numbers[CAPACITY][MB_MAX_FEATURES];
    float trends[CAPACITY], prior_means[CAPACITY][MB_GP_MAX_PRIORS];
    float factor[CAPACITY][CAPACITY]; /* Cholesky's, with reciprocals on the diagonal */
    float whitened[CAPACITY];         /* factor⁻¹ (values − trends − level) */
    float coefficients[CAPACITY];     /* covariance⁻¹ (values − trends − level) */
    float level, variance;
};

mb_gp *mb_gp_new(const mb_features *features)
{
    mb_gp *model = g_new0(mb_gp, 1);
    model->features = features;
    model->width = (mb_features_count(features) + LANES - 1) / LANES * LANES;
    for (size_t i = 0; i < mb_features_count(features); i++)
        model->weights[i] = mb_features_weight(features, i);
    model->noise = NOISE;
    model->generation = 1;
    return model;
}

void mb_gp_free(mb_gp *model)
{
    for (size_t i = 0; i < model->prior_count; i++)
        g_free(model->priors[i]);
    g_free(model);
}

void mb_gp_add_prior(mb_gp *model, mb_gp *prior)
{
    if (model->prior_count < MB_GP_MAX_PRIORS)
        model->priors[model->prior_count++] = prior;
    else
        mb_gp_free(prior);
}

void mb_gp_clear(mb_gp *model)
{
    model->count = 0;
    model->generation++;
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

static float difference(float a, float b)
{
    float gap = fabsf(a - b);
    return gap < 1 ? gap : 1;
}

static void differences(const float *a, const float *b, size_t width, float *restrict gaps)
{
    for (size_t i = 0; i < width; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            gaps[i + lane] = difference(a[i + lane], b[i + lane]);
}

static float correlation(const mb_gp *model, const float *a, const float *b)
{
    float gaps[MB_MAX_FEATURES];
    differences(a, b, model->width, gaps);
    return expf(-dot(model->weights, gaps, model->width));
}

static float prior_covariance(const mb_gp *model, const float *a, const float *b)
{
    size_t count = model->prior_count;
    return count ? PRIOR_SHARE_SPREAD * PRIOR_SHARE_SPREAD * dot(a, b, count) / (float)count : 0;
}

static void describe(const mb_gp *model, uint32_t point, float *numbers)
{
    memset(numbers, 0, model->width * sizeof *numbers);
    mb_features_of(model->features, point, numbers);
}

/* Writes the priors' predictions, less their own trends and levels, and returns the trend. */
static float predict_from_priors(const mb_gp *model, uint32_t point, const float *numbers,
                                 float *prior_means)
{
    float trend = UNALIGNED * (float)mb_features_non_powers_of_two(model->features, point);
    for (size_t i = 0; i < model->prior_count; i++) {
        const mb_gp *prior = model->priors[i];
        prior_means[i] = 0;
        for (size_t member = 0; member < prior->count; member++)
            prior_means[i] +=
                prior->coefficients[member] * correlation(prior, prior->numbers[member], numbers);
        trend += PRIOR_SHARE * prior_means[i] / (float)model->prior_count;
    }
    return trend;
}

/* One step of forward substitution. */
static float substitute(const mb_gp *model, float *solution, size_t row, float value)
{
    solution[row] = (value - dot(model->factor[row], solution, row)) * model->factor[row][row];
    return solution[row];
}

static float project(const mb_gp *model, float *projection, size_t member, const float *numbers,
                     const float *prior_means)
{
    return substitute(model, projection, member,
                      correlation(model, model->numbers[member], numbers) +
                          prior_covariance(model, model->prior_means[member], prior_means));
}

static void factorise_row(mb_gp *model, size_t member)
{
    float *row = model->factor[member];
    const float *prior_means = model->prior_means[member];
    for (size_t i = 0; i < member; i++)
        project(model, row, i, model->numbers[member], prior_means);
    float unexplained =
        1 + prior_covariance(model, prior_means, prior_means) - dot(row, row, member);
    row[member] = 1 / sqrtf(fmaxf(unexplained, 0) + model->noise);
}

void mb_gp_add(mb_gp *model, uint32_t point)
{
    if (model->count == CAPACITY)
        return;
    size_t member = model->count++;
    describe(model, point, model->numbers[member]);
    model->trends[member] =
        predict_from_priors(model, point, model->numbers[member], model->prior_means[member]);
    factorise_row(model, member);
}

/* The level is the generalised least-squares mean: a group of good points counts as few, so that
 * unexplored regions are not expected to be as good. The variance counts its expected value, 1, as
 * one more observation, so that a single point does not make the model certain. */
void mb_gp_set_values(mb_gp *model, const double *values)
{
    size_t count = model->count;
    float ones[CAPACITY], *whitened = model->whitened;
    for (size_t i = 0; i < count; i++) {
        substitute(model, ones, i, 1);
        substitute(model, whitened, i, (float)values[i] - model->trends[i]);
    }
    model->level = count ? dot(ones, whitened, count) / dot(ones, ones, count) : 0;
    for (size_t i = 0; i < count; i++)
        model->coefficients[i] = whitened[i] -= model->level * ones[i];
    model->variance = (1 + dot(whitened, whitened, count)) / (float)(1 + count);
    for (size_t i = count; i-- > 0;) {
        model->coefficients[i] *= model->factor[i][i];
        for (size_t j = 0; j < i; j++)
            model->coefficients[j] -= model->coefficients[i] * model->factor[i][j];
    }
}

/* Row i of the result is column i of factor⁻¹. */
static float *invert_factor(const mb_gp *model)
{
    size_t count = model->count;
    float *inverse = g_malloc0_n(count, count * sizeof *inverse);
    for (size_t i = 0; i < count; i++)
        for (size_t row = i; row < count; row++)
            substitute(model, inverse + i * count, row, row == i);
    return inverse;
}

/* Twice the derivative of ln(marginal likelihood) by the covariance's element i, j ≤ i. */
static float sensitivity(const mb_gp *model, const float *inverse, size_t i, size_t j)
{
    size_t count = model->count;
    return model->coefficients[i] * model->coefficients[j] / model->variance -
           dot(inverse + i * count + i, inverse + j * count + i, count - i);
}

/* Writes the derivatives of ln(posterior) by the logarithm of each weight, and after them by that
 * of the noise. They hold the sum of the weights fixed. */
static void find_gradient(const mb_gp *model, float *slopes)
{
    size_t features = mb_features_count(model->features);
    g_autofree float *inverse = invert_factor(model);
    float by_weight[MB_MAX_FEATURES] = {0}, by_noise = 0;
    for (size_t i = 0; i < model->count; i++) {
        by_noise += sensitivity(model, inverse, i, i) / 2;
        for (size_t j = 0; j < i; j++) {
            float pull = sensitivity(model, inverse, i, j) *
                         correlation(model, model->numbers[j], model->numbers[i]);
            for (size_t t = 0; t < features; t++)
                by_weight[t] -= pull * difference(model->numbers[i][t], model->numbers[j][t]);
        }
    }
    float total = 0;
    for (size_t t = 0; t < features; t++)
        total += model->weights[t];
    float common = dot(by_weight, model->weights, features) / total;
    for (size_t t = 0; t < features; t++)
        slopes[t] = (by_weight[t] - common) * model->weights[t] -
                    logf(model->weights[t] / mb_features_weight(model->features, t)) /
                        (WEIGHT_SPREAD * WEIGHT_SPREAD);
    slopes[features] =
        by_noise * model->noise - logf(model->noise / NOISE) / (NOISE_SPREAD * NOISE_SPREAD);
}

/* The weights keep their sum. A search crowds its results round the best, where ranks are rough,
 * and a free sum would grow until no result said anything about distant points. */
static void take_steps(mb_gp *model, const float *steps)
{
    size_t features = mb_features_count(model->features);
    float before = 0, after = 0;
    for (size_t t = 0; t < features; t++) {
        before += model->weights[t];
        after += model->weights[t] *= expf(steps[t]);
    }
    for (size_t t = 0; t < features; t++)
        model->weights[t] *= before / after;
    model->noise = fmaxf(model->noise * expf(steps[features]), LEAST_NOISE);
    for (size_t i = 0; i < model->count; i++)
        factorise_row(model, i);
    model->generation++;
}

/* Resilient propagation, from where the last call ended: a step grows while its slope keeps its
 * sign, and is halved when it turns. */
void mb_gp_learn(mb_gp *model, const double *values)
{
    float slopes[MB_MAX_FEATURES + 1] = {0}, steps[MB_MAX_FEATURES + 1] = {0};
    mb_gp_set_values(model, values);
    for (int round = 0; round < LEARNING_STEPS; round++) {
        find_gradient(model, slopes);
        for (size_t t = 0; t <= mb_features_count(model->features); t++)
            steps[t] = round == 0 ? copysignf(FIRST_STEP, slopes[t])
                                  : steps[t] * (steps[t] * slopes[t] > 0 ? 1.2F : -0.5F);
        take_steps(model, steps);
        mb_gp_set_values(model, values);
    }
}

mb_prediction mb_gp_predict(const mb_gp *model, mb_probe *probe)
{
    float numbers[MB_MAX_FEATURES];
    describe(model, probe->point, numbers);
    if (probe->generation == 0)
        probe->trend = predict_from_priors(model, probe->point, numbers, probe->prior_means);
    if (probe->generation != model->generation) {
        probe->generation = model->generation;
        probe->known = 0;
        probe->unexplained = 1 + prior_covariance(model, probe->prior_means, probe->prior_means);
    }
    for (; probe->known < model->count; probe->known++) {
        float part = project(model, probe->projection, probe->known, numbers, probe->prior_means);
        probe->unexplained -= part * part;
    }
    return (mb_prediction){model->level + probe->trend +
                               dot(probe->projection, model->whitened, model->count),
                           sqrtf(model->variance * fmaxf(probe->unexplained, 0))};
}

double mb_gp_deviation_after(const mb_gp *model, const mb_probe *probe, const mb_probe *awaited)
{
    float numbers[2][MB_MAX_FEATURES];
    describe(model, probe->point, numbers[0]);
    describe(model, awaited->point, numbers[1]);
    float shared = correlation(model, numbers[0], numbers[1]) +
                   prior_covariance(model, probe->prior_means, awaited->prior_means) -
                   dot(probe->projection, awaited->projection, model->count);
    float explained = shared * shared / (fmaxf(awaited->unexplained, 0) + model->noise);
    return sqrtf(model->variance * fmaxf(probe->unexplained - explained, 0));
}
