/* Stores values of any of OpenCL's scalar types. */
#include "engine/custom_kernel/private.h"

#include <float.h>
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
