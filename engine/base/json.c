#include "engine/base/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int64_t mb_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double mb_real(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool mb_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

const char *mb_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool mb_is(const json_t *object, const char *key, const char *value)
{
    return strcmp(mb_text(object, key), value) == 0;
}

json_t *mb_json_string(const char *bytes)
{
    g_autofree char *valid = g_utf8_make_valid(bytes ? bytes : "", -1);
    return json_string(valid);
}

json_t *mb_json_real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *mb_json_reals(const double *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, mb_json_real(values[i]));
    return array;
}

char *mb_json_text(const json_t *value)
{
    if (!value || json_is_null(value))
        return g_strdup("");
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    char *dump = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    char *text = g_strdup(dump);
    free(dump);
    return text;
}

void mb_json_copy_member(json_t *to, const json_t *from, const char *key)
{
    json_object_set(to, key, json_object_get(from, key));
}

json_t *mb_json_with(const json_t *object, const char *key, json_t *value)
{
    json_t *copy = json_copy((json_t *)object);
    json_object_set_new(copy, key, value);
    return copy;
}

void mb_append_assignment(GString *text, const char *key, const json_t *value)
{
    g_string_append_c(g_string_append(text, key), '=');
    if (json_is_integer(value)) { /* far quicker than the general case, and the commonest */
        char digits[24];
        (void)snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        g_string_append(text, digits);
    } else {
        g_autofree char *shown = mb_json_text(value);
        g_string_append(text, shown);
    }
}

char *mb_assignments(const json_t *object, const char *const *except)
{
    GString *text = g_string_sized_new(200);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, key, value)
        if (!except || !g_strv_contains(except, key))
            mb_append_assignment(g_string_append(text, text->len ? ", " : ""), key, value);
    return g_string_free(text, FALSE);
}
