#include "engine/tune/search/features.h"

#include <math.h>

/* The weights of a knob's features, which are divided by the number of knobs that vary. */
static const double CATEGORY = 1.75;    /* another word, or the other value of a switch */
static const double ANY_CHANGE = 0.175; /* another integer */
static const double PLACE = 1.4;        /* from one end of the list to the other */
static const double POWER_OF_TWO = 0.4; /* hardware treats 64 and 128 more alike than 64 and 80 */

/* The products of two knobs share this weight. Such a product is often what the device feels: the
 * size of a group or a tile, or the registers in use. */
static const double PRODUCTS = 0.7;

enum { FACTORS = 11 }; /* the first so many knobs of positive integers form products */
G_STATIC_ASSERT(3 * MB_SPACE_MAX_KNOBS + FACTORS * (FACTORS - 1) / 2 <= MB_MAX_FEATURES);

/* A feature is the sum of two terms, each looked up by a knob's value. Most use the first alone. */
typedef struct {
    size_t knobs[2];
    float *terms[2];
    float weight;
    bool marks_unaligned;
} feature;

struct mb_features {
    const mb_space *space;
    size_t count;
    feature all[MB_MAX_FEATURES];
};

static size_t value_count(const mb_features *features, size_t knob)
{
    return json_array_size(mb_space_knob_values(features->space, knob));
}

static json_int_t integer(const mb_features *features, size_t knob, size_t index)
{
    return json_integer_value(json_array_get(mb_space_knob_values(features->space, knob), index));
}

/* Whether the knob has three or more values, all of them integers. Words are listed last. */
static bool is_ordered(const mb_features *features, size_t knob)
{
    const json_t *values = mb_space_knob_values(features->space, knob);
    size_t count = json_array_size(values);
    return count > 2 && json_is_integer(json_array_get(values, count - 1));
}

static bool is_unaligned(const mb_features *features, size_t knob, size_t index)
{
    uint64_t number = (uint64_t)integer(features, knob, index);
    return (number & (number - 1)) != 0;
}

static feature *add_feature(mb_features *features, size_t knob, size_t other, double weight)
{
    feature *added = &features->all[features->count++];
    *added = (feature){.knobs = {knob, other}, .weight = (float)weight};
    for (size_t i = 0; i < 2; i++)
        added->terms[i] = g_new0(float, value_count(features, added->knobs[i]));
    return added;
}

static void add_knob(mb_features *features, size_t knob, double share)
{
    size_t count = value_count(features, knob), unaligned = 0;
    bool ordered = is_ordered(features, knob);
    feature *change = add_feature(features, knob, knob, share * (ordered ? ANY_CHANGE : CATEGORY));
    for (size_t i = 0; i < count; i++)
        change->terms[0][i] = (float)i;
    if (!ordered)
        return;

    feature *place = add_feature(features, knob, knob, share * PLACE);
    for (size_t i = 0; i < count; i++) {
        place->terms[0][i] = (float)i / (float)(count - 1);
        unaligned += is_unaligned(features, knob, i);
    }
    if (unaligned == 0 || unaligned == count)
        return;

    feature *alignment = add_feature(features, knob, knob, share * POWER_OF_TWO);
    alignment->marks_unaligned = true;
    for (size_t i = 0; i < count; i++)
        alignment->terms[0][i] = is_unaligned(features, knob, i);
}

/* The logarithm of a value over the knob's smallest. */
static double ln_growth(const mb_features *features, size_t knob, size_t index)
{
    return log1p((double)(integer(features, knob, index) - integer(features, knob, 0)) /
                 (double)integer(features, knob, 0));
}

static void add_product(mb_features *features, size_t knob, size_t other, double weight)
{
    feature *product = add_feature(features, knob, other, weight);
    double range = ln_growth(features, knob, value_count(features, knob) - 1) +
                   ln_growth(features, other, value_count(features, other) - 1);
    for (size_t factor = 0; factor < 2; factor++)
        for (size_t i = 0; i < value_count(features, product->knobs[factor]); i++)
            product->terms[factor][i] =
                (float)(ln_growth(features, product->knobs[factor], i) / range);
}

mb_features *mb_features_new(const mb_space *space)
{
    mb_features *features = g_new0(mb_features, 1);
    features->space = space;
    size_t varied[MB_SPACE_MAX_KNOBS], factors[FACTORS], varied_count = 0, factor_count = 0;
    for (size_t knob = 0; knob < mb_space_knob_count(space); knob++) {
        if (value_count(features, knob) > 1)
            varied[varied_count++] = knob;
        if (is_ordered(features, knob) && integer(features, knob, 0) > 0 && factor_count < FACTORS)
            factors[factor_count++] = knob;
    }
    for (size_t i = 0; i < varied_count; i++)
        add_knob(features, varied[i], 1 / (double)varied_count);
    for (size_t i = 1; i < factor_count; i++)
        for (size_t j = 0; j < i; j++)
            add_product(features, factors[i], factors[j],
                        2 * PRODUCTS / (double)(factor_count * (factor_count - 1)));
    return features;
}

void mb_features_free(mb_features *features)
{
    for (size_t i = 0; i < features->count; i++) {
        g_free(features->all[i].terms[0]);
        g_free(features->all[i].terms[1]);
    }
    g_free(features);
}

size_t mb_features_count(const mb_features *features)
{
    return features->count;
}

float mb_features_weight(const mb_features *features, size_t index)
{
    return features->all[index].weight;
}

static float number_of(const feature *t, const uint16_t *indices)
{
    return t->terms[0][indices[t->knobs[0]]] + t->terms[1][indices[t->knobs[1]]];
}

void mb_features_of(const mb_features *features, uint32_t point, float *numbers)
{
    const uint16_t *indices = mb_space_indices(features->space, point);
    for (size_t i = 0; i < features->count; i++)
        numbers[i] = number_of(&features->all[i], indices);
}

int mb_features_non_powers_of_two(const mb_features *features, uint32_t point)
{
    const uint16_t *indices = mb_space_indices(features->space, point);
    int count = 0;
    for (size_t i = 0; i < features->count; i++)
        count += features->all[i].marks_unaligned && number_of(&features->all[i], indices) > 0;
    return count;
}
