/* Refuses a knob or a problem key that has no effect on a user's kernel. It would make variants or
 * problems that only seem to differ. */
#include "engine/custom_kernel/macro_check.h"
#include "engine/custom_kernel/private.h"
#include "engine/workload/knob_macros.h"

#include <string.h>

static const json_t *defines_of(const mb_custom *custom)
{
    return json_object_get(custom->description, "defines");
}

/* A formula under `defines` counts only if the source reads its macro. */
static bool formulas_pass_on(const mb_custom *custom, const mb_tokens *tokens, const char *name)
{
    const char *macro = NULL;
    const json_t *text = NULL;
    json_object_foreach ((json_t *)defines_of(custom), macro, text)
        if (mb_formula_uses(custom, json_string_value(text), name) &&
            mb_macro_is_used(tokens, macro))
            return true;
    return mb_formulas_use(custom, name);
}

static bool check_knob(const mb_custom *custom, const mb_tokens *tokens, const char *name,
                       const json_t *values, mb_error *error)
{
    g_autofree char *macro = mb_knob_macro(name, NULL);
    return mb_knob_reaches_kernel(tokens, name, values, error) &&
           (mb_macro_is_used(tokens, macro) || formulas_pass_on(custom, tokens, name) ||
            (json_array_size(values) == 1 && mb_tokens_find(tokens, MB_TOKEN_TESTED, macro)) ||
            mb_refuse(error,
                      "this knob has no effect" MB_REMEDY
                      "Use the macro %s in %s, or the knob in a launch size",
                      macro, mb_text(custom->description, "file")));
}

static bool data_depend_on(const mb_custom *custom, const char *name)
{
    g_autofree char *pattern = g_strconcat("\\$", name, "\\b", NULL);
    for (size_t i = 0; i < custom->parameter_count; i++) {
        const json_t *keys = custom->parameters[i].keys;
        if (g_regex_match_simple(pattern, mb_text(keys, "file"), 0, 0) ||
            g_regex_match_simple(pattern, mb_text(keys, "expect"), 0, 0) ||
            (strcmp(name, "seed") == 0 && mb_is(keys, "fill", "random")))
            return true;
    }
    return false;
}

/* Every problem has `walkers`, and `seed` need only reach the random buffers. */
static bool check_setting(const mb_custom *custom, const mb_tokens *tokens, const char *name,
                          const json_t *value, mb_error *error)
{
    if (strcmp(name, "walkers") == 0 && json_integer_value(value) == 1)
        return true;
    if (strcmp(name, "seed") != 0 && !mb_setting_reaches_kernel(tokens, name, value, error))
        return false;
    return formulas_pass_on(custom, tokens, name) || data_depend_on(custom, name) ||
           mb_refuse(
               error,
               "this key has no effect" MB_REMEDY "Check its spelling, or pass it to the "
               "kernel under `arguments`, or under `defines` as a macro that the source uses");
}

bool mb_refuse_unused_knobs(const mb_custom *custom, const json_t *problems, const char *source,
                            mb_error *error)
{
    json_t *knobs = json_object_get(custom->description, "knobs");
    g_autoptr(mb_tokens) tokens = mb_tokens_with_knobs(source, knobs, defines_of(custom));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)defines_of(custom), name, value)
        if (!mb_macro_reaches_kernel(tokens, name, error))
            return mb_error_blame(error, "kernel.defines.%s", name);
    json_object_foreach (knobs, name, value)
        if (!check_knob(custom, tokens, name, value, error))
            return mb_error_blame(error, "kernel.knobs.%s", name);
    json_auto_t *checked = json_object(); /* many problems share a value */
    for (size_t i = 0; i < json_array_size(problems); i++)
        json_object_foreach (json_array_get(problems, i), name, value) {
            if (!json_equal(json_object_get(checked, name), value) &&
                !check_setting(custom, tokens, name, value, error))
                return mb_error_blame(error, "problem.%s", name);
            json_object_set(checked, name, value);
        }
    return true;
}
