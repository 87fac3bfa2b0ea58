/* Stores, compares and prints values of any of OpenCL's scalar types. */
#include "engine/custom_kernel/private.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static const mb_type types[] = {
    {"char", "i1", 1, false, true},  {"uchar", "u1", 1, false, false},
    {"short", "i2", 2, false, true}, {"ushort", "u2", 2, false, false},
    {"int", "i4", 4, false, true},   {"uint", "u4", 4, false, false},
    {"long", "i8", 8, false, true},  {"ulong", "u8", 8, false, false},
    {"float", "f4", 4, true, true},  {"double", "f8", 8, true, true},
};

const mb_type *mb_type_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

static bool holds(const mb_type *type, const json_t *number)
{
    if (type->real)
        return type->size == sizeof(double) || fabs(json_number_value(number)) <= FLT_MAX;
    int64_t value = json_integer_value(number);
    int64_t most = type->size == sizeof most
                       ? INT64_MAX
                       : (INT64_C(1) << (8 * type->size - type->is_signed)) - 1;
    return json_is_integer(number) && value <= most && value >= (type->is_signed ? -most - 1 : 0);
}

bool mb_value_store(const mb_type *type, const json_t *number, void *place, mb_error *error)
{
    if (!holds(type, number)) {
        g_autofree char *shown = mb_json_text(number);
        return mb_refuse(error, "the type %s cannot hold %s" MB_REMEDY "Change one of them",
                         type->name, shown);
    }
    double real = json_number_value(number);
    int64_t integer = json_integer_value(number);
    if (type->real && type->size == sizeof(float))
        memcpy(place, &(float){(float)real}, type->size);
    else
        memcpy(place, type->real ? (const void *)&real : &integer, type->size);
    return true;
}

bool mb_value_of(const mb_scope *scope, const char *text, const mb_type *type, void *place,
                 mb_error *error)
{
    json_auto_t *number = mb_formula_value(scope, text, error);
    return number && mb_value_store(type, number, place, error);
}

/* An integer, widened. */
static uint64_t bits_at(const mb_type *type, const char *place)
{
    uint64_t bits = 0;
    memcpy(&bits, place, type->size);
    uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
    return type->is_signed ? (bits ^ sign) - sign : bits;
}

static double value_at(const mb_type *type, const char *place)
{
    if (!type->real)
        return type->is_signed ? (double)(int64_t)bits_at(type, place)
                               : (double)bits_at(type, place);
    float single = 0;
    double value = 0;
    memcpy(type->size == sizeof single ? (void *)&single : &value, place, type->size);
    return type->size == sizeof single ? single : value;
}

static char *text_at(const mb_type *type, const char *place)
{
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    if (type->real)
        return g_strdup(g_ascii_formatd(real, sizeof real, type->size == 4 ? "%.9g" : "%.17g",
                                        value_at(type, place)));
    return type->is_signed ? g_strdup_printf("%" PRId64, (int64_t)bits_at(type, place))
                           : g_strdup_printf("%" PRIu64, bits_at(type, place));
}

mb_tolerance mb_tolerance_of(const mb_parameter *buffer)
{
    return (mb_tolerance){buffer->type, mb_real(buffer->keys, "tolerance"),
                          mb_real(buffer->keys, "relative_tolerance")};
}

static double allowance(const mb_tolerance *tolerance, double expected)
{
    return tolerance->absolute + tolerance->relative * fabs(expected);
}

/* Integers are subtracted as such, since a double would round them. */
bool mb_value_agrees(const mb_tolerance *tolerance, const char *want, const char *have)
{
    const mb_type *type = tolerance->type;
    double expected = value_at(type, want);
    double allowed = allowance(tolerance, expected);
    if (type->real)
        return expected == value_at(type, have) ||
               (isfinite(expected) && fabs(value_at(type, have) - expected) <= allowed);
    uint64_t a = bits_at(type, want);
    uint64_t b = bits_at(type, have);
    bool rising = type->is_signed ? (int64_t)a < (int64_t)b : a < b;
    return (double)(rising ? b - a : a - b) <= allowed;
}

/* A real is finite, so that a kernel may multiply it by 0. */
void mb_value_unlike(const mb_tolerance *tolerance, const char *want, bool beyond, char *place)
{
    const mb_type *type = tolerance->type;
    double expected = value_at(type, want);
    double gap = 2 * allowance(tolerance, expected) + 1;
    if (type->real) {
        double value = copysign(2 * fabs(expected) + gap, expected);
        bool single = type->size == sizeof(float);
        value = fabs(value) <= (single ? FLT_MAX : DBL_MAX) ? value : 1;
        memcpy(place, single ? (const void *)&(float){(float)value} : &value, type->size);
        return;
    }
    uint64_t bits = (uint64_t)fmin(gap, 0x1p62);
    if (beyond)
        bits = bits_at(type, want) + (expected < 0 ? -bits : bits);
    else if (mb_value_agrees(tolerance, want, (const char *)&bits))
        bits *= 2;
    memcpy(place, &bits, type->size);
}

bool mb_values_agree(const mb_parameter *buffer, GBytes *expected, const void *got,
                     const void *initial, mb_error *error)
{
    const mb_type *type = buffer->type;
    size_t size = 0;
    const char *want = g_bytes_get_data(expected, &size);
    const char *have = got;
    if (!type->real && memcmp(want, have, size) == 0)
        return true;
    const mb_tolerance tolerance = mb_tolerance_of(buffer);
    size_t first = 0;
    size_t differing = 0;
    bool unwritten = initial != NULL;
    for (size_t at = 0; at < size; at += type->size) {
        if (mb_value_agrees(&tolerance, want + at, have + at))
            continue;
        first = differing++ == 0 ? at : first;
        unwritten = unwritten && memcmp(have + at, (const char *)initial + at, type->size) == 0;
    }
    if (differing == 0)
        return true;
    g_autofree char *wanted = text_at(type, want + first);
    g_autofree char *had = text_at(type, have + first);
    return mb_fail(error, "%s[%zu] is %s where %s is expected; %zu of %zu elements differ%s%s",
                   buffer->name, first / type->size, had, wanted, differing, size / type->size,
                   allowance(&tolerance, 1) > 0 ? " by more than the tolerance" : "",
                   unwritten ? ", and seem unwritten: they hold what the buffer began with" : "");
}
