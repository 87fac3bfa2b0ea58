#include "engine/tune/search/features.h"

#include <math.h>

/* The weights of a knob's traits, which are divided by the number of knobs that vary. */
static const double CATEGORY = 1.75;    /* another word, or the other value of a switch */
static const double ANY_CHANGE = 0.175; /* another integer */
static const double PLACE = 1.4;        /* from one end of the list to the other */
static const double POWER_OF_TWO = 0.4; /* hardware treats 64 and 128 more alike than 64 and 80 */

/* The products of two knobs share this weight. Such a product is often what the device feels: the
 * size of a group or a tile, or the registers in use. */
static const double PRODUCTS = 0.7;

enum { FACTORS = 11 }; /* the first so many knobs of positive integers form products */
G_STATIC_ASSERT(3 * MB_SPACE_MAX_KNOBS + FACTORS * (FACTORS - 1) / 2 <= MB_MAX_TRAITS);

/* A trait is the sum of two terms, each looked up by a knob's value. Most use the first alone. */
typedef struct {
    size_t knobs[2];
    float *terms[2];
    float weight;
    bool marks_unaligned;
} trait;

struct mb_traits {
    const mb_space *space;
    size_t count;
    trait all[MB_MAX_TRAITS];
};

static size_t value_count(const mb_traits *traits, size_t knob)
{
    return json_array_size(mb_space_knob_values(traits->space, knob));
}

static json_int_t integer(const mb_traits *traits, size_t knob, size_t index)
{
    return json_integer_value(json_array_get(mb_space_knob_values(traits->space, knob), index));
}

/* Whether the knob has three or more values, all of them integers. Words are listed last. */
static bool is_ordered(const mb_traits *traits, size_t knob)
{
    const json_t *values = mb_space_knob_values(traits->space, knob);
    size_t count = json_array_size(values);
    return count > 2 && json_is_integer(json_array_get(values, count - 1));
}

static bool is_unaligned(const mb_traits *traits, size_t knob, size_t index)
{
    uint64_t number = (uint64_t)integer(traits, knob, index);
    return (number & (number - 1)) != 0;
}

static trait *add_trait(mb_traits *traits, size_t knob, size_t other, double weight)
{
    trait *added = &traits->all[traits->count++];
    *added = (trait){.knobs = {knob, other}, .weight = (float)weight};
    for (size_t i = 0; i < 2; i++)
        added->terms[i] = g_new0(float, value_count(traits, added->knobs[i]));
    return added;
}

static void add_knob(mb_traits *traits, size_t knob, double share)
{
    size_t count = value_count(traits, knob), unaligned = 0;
    bool ordered = is_ordered(traits, knob);
    trait *change = add_trait(traits, knob, knob, share * (ordered ? ANY_CHANGE : CATEGORY));
    for (size_t i = 0; i < count; i++)
        change->terms[0][i] = (float)i;
    if (!ordered)
        return;

    trait *place = add_trait(traits, knob, knob, share * PLACE);
    for (size_t i = 0; i < count; i++) {
        place->terms[0][i] = (float)i / (float)(count - 1);
        unaligned += is_unaligned(traits, knob, i);
    }
    if (unaligned == 0 || unaligned == count)
        return;

    trait *alignment = add_trait(traits, knob, knob, share * POWER_OF_TWO);
    alignment->marks_unaligned = true;
    for (size_t i = 0; i < count; i++)
        alignment->terms[0][i] = is_unaligned(traits, knob, i);
}

/* The logarithm of a value over the knob's smallest. */
static double ln_growth(const mb_traits *traits, size_t knob, size_t index)
{
    return log1p((double)(integer(traits, knob, index) - integer(traits, knob, 0)) /
                 (double)integer(traits, knob, 0));
}

static void add_product(mb_traits *traits, size_t knob, size_t other, double weight)
{
    trait *product = add_trait(traits, knob, other, weight);
    double range = ln_growth(traits, knob, value_count(traits, knob) - 1) +
                   ln_growth(traits, other, value_count(traits, other) - 1);
    for (size_t factor = 0; factor < 2; factor++)
        for (size_t i = 0; i < value_count(traits, product->knobs[factor]); i++)
            product->terms[factor][i] =
                (float)(ln_growth(traits, product->knobs[factor], i) / range);
}

mb_traits *mb_traits_new(const mb_space *space)
{
    mb_traits *traits = g_new0(mb_traits, 1);
    traits->space = space;
    size_t varied[MB_SPACE_MAX_KNOBS], factors[FACTORS], varied_count = 0, factor_count = 0;
    for (size_t knob = 0; knob < mb_space_knob_count(space); knob++) {
        if (value_count(traits, knob) > 1)
            varied[varied_count++] = knob;
        if (is_ordered(traits, knob) && integer(traits, knob, 0) > 0 && factor_count < FACTORS)
            factors[factor_count++] = knob;
    }
    for (size_t i = 0; i < varied_count; i++)
        add_knob(traits, varied[i], 1 / (double)varied_count);
    for (size_t i = 1; i < factor_count; i++)
        for (size_t j = 0; j < i; j++)
            add_product(traits, factors[i], factors[j],
                        2 * PRODUCTS / (double)(factor_count * (factor_count - 1)));
    return traits;
}

void mb_traits_free(mb_traits *traits)
{
    for (size_t i = 0; i < traits->count; i++) {
        g_free(traits->all[i].terms[0]);
        g_free(traits->all[i].terms[1]);
    }
    g_free(traits);
}

size_t mb_traits_count(const mb_traits *traits)
{
    return traits->count;
}

float mb_traits_weight(const mb_traits *traits, size_t index)
{
    return traits->all[index].weight;
}

static float number_of(const trait *t, const uint16_t *indices)
{
    return t->terms[0][indices[t->knobs[0]]] + t->terms[1][indices[t->knobs[1]]];
}

void mb_traits_of(const mb_traits *traits, uint32_t point, float *numbers)
{
    const uint16_t *indices = mb_space_indices(traits->space, point);
    for (size_t i = 0; i < traits->count; i++)
        numbers[i] = number_of(&traits->all[i], indices);
}

int mb_traits_unaligned(const mb_traits *traits, uint32_t point)
{
    const uint16_t *indices = mb_space_indices(traits->space, point);
    int count = 0;
    for (size_t i = 0; i < traits->count; i++)
        count += traits->all[i].marks_unaligned && number_of(&traits->all[i], indices) > 0;
    return count;
}
