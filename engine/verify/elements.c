#include "engine/verify/elements.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* An integer, widened. */
static uint64_t bits_at(const mb_field_row *row, const char *place)
{
    uint64_t bits = 0;
    memcpy(&bits, place, row->size);
    uint64_t sign = UINT64_C(1) << (8 * row->size - 1);
    return row->is_signed ? (bits ^ sign) - sign : bits;
}

static double value_at(const mb_field_row *row, const char *place)
{
    if (!row->real)
        return row->is_signed ? (double)(int64_t)bits_at(row, place) : (double)bits_at(row, place);
    float single = 0;
    double value = 0;
    memcpy(row->size == sizeof single ? (void *)&single : &value, place, row->size);
    return row->size == sizeof single ? single : value;
}

static char *text_at(const mb_field_row *row, const char *place)
{
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    if (row->real)
        return g_strdup(g_ascii_formatd(real, sizeof real, row->size == 4 ? "%.9g" : "%.17g",
                                        value_at(row, place)));
    return row->is_signed ? g_strdup_printf("%" PRId64, (int64_t)bits_at(row, place))
                          : g_strdup_printf("%" PRIu64, bits_at(row, place));
}

static double allowance(const mb_field_row *row, double expected)
{
    return row->tolerance + row->relative_tolerance * fabs(expected);
}

/* Integers are subtracted as such, since a double would round them. */
bool mb_element_agrees(const mb_field_row *row, const char *want, const char *have)
{
    double expected = value_at(row, want);
    double allowed = allowance(row, expected);
    if (row->real)
        return expected == value_at(row, have) ||
               (isfinite(expected) && fabs(value_at(row, have) - expected) <= allowed);
    uint64_t a = bits_at(row, want);
    uint64_t b = bits_at(row, have);
    bool rising = row->is_signed ? (int64_t)a < (int64_t)b : a < b;
    return (double)(rising ? b - a : a - b) <= allowed;
}

/* A real is finite, so that a kernel may multiply it by 0. */
void mb_element_unlike(const mb_field_row *row, const char *want, bool beyond, char *place)
{
    double expected = value_at(row, want);
    double gap = 2 * allowance(row, expected) + 1;
    if (row->real) {
        double value = copysign(2 * fabs(expected) + gap, expected);
        bool single = row->size == sizeof(float);
        value = fabs(value) <= (single ? FLT_MAX : DBL_MAX) ? value : 1;
        memcpy(place, single ? (const void *)&(float){(float)value} : &value, row->size);
        return;
    }
    uint64_t bits = (uint64_t)fmin(gap, 0x1p62);
    if (beyond)
        bits = bits_at(row, want) + (expected < 0 ? -bits : bits);
    else if (mb_element_agrees(row, want, (const char *)&bits))
        bits *= 2;
    memcpy(place, &bits, row->size);
}

bool mb_elements_agree(const mb_field_row *row, const char *want, const char *have,
                       const char *initial, mb_error *error)
{
    const size_t size = row->count * row->size;
    if (!row->real && memcmp(want, have, size) == 0)
        return true;
    size_t first = 0;
    size_t differing = 0;
    bool unwritten = initial != NULL;
    for (size_t at = 0; at < size; at += row->size) {
        if (mb_element_agrees(row, want + at, have + at))
            continue;
        first = differing++ == 0 ? at : first;
        unwritten = unwritten && memcmp(have + at, initial + at, row->size) == 0;
    }
    if (differing == 0)
        return true;
    g_autofree char *wanted = text_at(row, want + first);
    g_autofree char *had = text_at(row, have + first);
    return mb_fail(error, "%s[%zu] is %s where %s is expected; %zu of %zu elements differ%s%s",
                   row->name, first / row->size, had, wanted, differing, row->count,
                   allowance(row, 1) > 0 ? " by more than the tolerance" : "",
                   unwritten ? ", and seem unwritten: they hold what the buffer began with" : "");
}
