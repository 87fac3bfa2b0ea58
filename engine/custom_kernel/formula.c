/* Parses and evaluates the formulas that describe a user's kernel, such as its launch sizes and its
 * buffers' counts. */
#include "engine/base/text.h"
#include "engine/custom_kernel/private.h"

#include <inttypes.h>
#include <string.h>

/* One of the first three is set. */
typedef struct {
    json_t *number;
    char *setting; /* a real one */
    mb_expression *expression;
    bool only_for_macros;
} formula;

static void free_formula(void *pointer)
{
    formula *self = pointer;
    json_decref(self->number);
    g_free(self->setting);
    mb_expression_free(self->expression);
    g_free(self);
}

static const json_t *settings_of(const mb_custom *custom)
{
    return json_object_get(custom->description, "settings");
}

void mb_formulas_init(mb_custom *custom)
{
    custom->formulas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_formula);
    custom->variables = g_array_new(FALSE, FALSE, sizeof(mb_variable));
    custom->vocabulary = mb_json_with(json_object_get(custom->description, "knobs"), "device",
                                      json_pack("[sss]", "cpu", "gpu", "other"));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)settings_of(custom), name, value)
        if (json_is_integer(value))
            json_object_set_new(custom->vocabulary, name, json_array());
    json_object_foreach (custom->vocabulary, name, value) {
        mb_variable variable = {name, value, json_is_string(json_array_get(value, 0))};
        g_array_append_val(custom->variables, variable);
    }
}

static bool mentions(const char *text, const char *name)
{
    g_autofree char *pattern = g_strconcat("\\b", name, "\\b", NULL);
    return g_regex_match_simple(pattern, text, 0, 0);
}

static bool parse_expression(const mb_custom *custom, const char *text, formula *into,
                             mb_error *error)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)settings_of(custom), name, value)
        if (json_is_real(value) && mentions(text, name))
            return mb_refuse(error,
                             "problem.%s is not an integer, and formulas work on "
                             "integers" MB_REMEDY
                             "Give it alone, and do the arithmetic in the kernel",
                             name);
    into->expression = mb_expression_new(text, &g_array_index(custom->variables, mb_variable, 0),
                                         custom->variables->len, error);
    return into->expression || mb_error_prefix(error, "'%.200s': ", text);
}

/* A decimal point makes a real, as in C. */
static bool parse(const mb_custom *custom, const char *text, formula *into, mb_error *error)
{
    int64_t integer = 0;
    double real = 0;
    if (!strchr(text, '.') && mb_parse_integer(text, &integer, NULL))
        into->number = json_integer(integer);
    else if (strpbrk(text, ".,eE") && mb_parse_real(text, &real, NULL))
        into->number = json_real(real);
    else if (json_is_real(json_object_get(settings_of(custom), text)))
        into->setting = g_strdup(text);
    else if (mb_is_grouped_by(text, ','))
        return mb_parse_integer(text, &integer, error); /* which says why not */
    else
        return parse_expression(custom, text, into, error);
    return true;
}

/* The first knob, or `device`, that a formula depends on; or NULL. */
static const char *varying_name(const mb_custom *custom, const formula *self)
{
    size_t count = json_object_size(json_object_get(custom->description, "knobs")) + 1;
    for (size_t i = 0; self->expression && i < count; i++)
        if (mb_expression_uses(self->expression, i))
            return g_array_index(custom->variables, mb_variable, i).name;
    return NULL;
}

bool mb_formula_add(mb_custom *custom, const char *text, unsigned flags, mb_error *error)
{
    const formula *same = g_hash_table_lookup(custom->formulas, text);
    formula *self = g_new0(formula, 1);
    self->only_for_macros = (flags & MB_FOR_MACRO) && (!same || same->only_for_macros);
    g_hash_table_insert(custom->formulas, g_strdup(text), self);
    if (!parse(custom, text, self, error))
        return false;
    if (!(flags & MB_MAY_BE_REAL) && (self->setting || json_is_real(self->number)))
        return mb_refuse(
            error, "%.80s is not an integer" MB_REMEDY "Write it without a decimal point", text);
    if (!(flags & MB_MAY_VARY) && varying_name(custom, self))
        return mb_refuse(error,
                         "it depends on %s, but must be the same for every variant" MB_REMEDY
                         "Use only the problem's keys",
                         varying_name(custom, self));
    if ((flags & MB_NO_DIVISION) && strchr(text, '/'))
        return mb_refuse(error,
                         "'%.200s' would divide integers and drop the remainder" MB_REMEDY
                         "Write the value as a decimal, or divide in the kernel",
                         text);
    return true;
}

bool mb_formula_varies(const mb_custom *custom, const char *text)
{
    return varying_name(custom, g_hash_table_lookup(custom->formulas, text)) != NULL;
}

bool mb_formula_uses(const mb_custom *custom, const char *text, const char *name)
{
    const formula *self = g_hash_table_lookup(custom->formulas, text);
    for (size_t i = 0; self->expression && i < custom->variables->len; i++)
        if (strcmp(g_array_index(custom->variables, mb_variable, i).name, name) == 0)
            return mb_expression_uses(self->expression, i);
    return g_strcmp0(self->setting, name) == 0;
}

bool mb_formulas_use(const mb_custom *custom, const char *name)
{
    GHashTableIter each;
    void *text = NULL, *self = NULL;
    g_hash_table_iter_init(&each, custom->formulas);
    while (g_hash_table_iter_next(&each, &text, &self))
        if (!((formula *)self)->only_for_macros && mb_formula_uses(custom, text, name))
            return true;
    return false;
}

static mb_operand operand_of(const mb_scope *scope, const char *name)
{
    if (strcmp(name, "device") == 0)
        return (mb_operand){
            .word = mb_device_type_name(scope->device ? scope->device->type : MB_OTHER_DEVICE)};
    const json_t *value = json_object_get(scope->knobs, name);
    value = value ? value : json_object_get(scope->problem, name);
    return (mb_operand){json_string_value(value), json_integer_value(value)};
}

json_t *mb_formula_value(const mb_scope *scope, const char *text, mb_error *error)
{
    const GArray *variables = scope->custom->variables;
    const formula *self = g_hash_table_lookup(scope->custom->formulas, text);
    if (self->number)
        return json_copy(self->number);
    if (self->setting)
        return json_real(mb_real(scope->problem, self->setting));
    g_autofree mb_operand *values = g_new(mb_operand, variables->len);
    for (size_t i = 0; i < variables->len; i++)
        values[i] = operand_of(scope, g_array_index(variables, mb_variable, i).name);
    int64_t value = 0;
    if (mb_expression_value(self->expression, values, &value))
        return json_integer(value);
    mb_refuse(error, "'%.200s' overflows or divides by zero" MB_REMEDY "Check the values in it",
              text);
    return NULL;
}

uint64_t mb_formula_count(const mb_scope *scope, const char *text, uint64_t most, mb_error *error)
{
    json_auto_t *value = mb_formula_value(scope, text, error);
    int64_t count = json_integer_value(value);
    if (count >= 1 && (uint64_t)count <= most)
        return (uint64_t)count;
    if (value)
        mb_refuse(error, "'%.200s' is %" PRId64 MB_REMEDY "It must be from 1 to %" PRIu64, text,
                  count, most);
    return 0;
}
