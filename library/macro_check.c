/* Checks that a model's knobs and parameters reach its kernel. */
#include "engine/custom_kernel/macro_check.h"
#include "engine/workload/knob_macros.h"
#include "library/model.h"

#include <string.h>

static bool sizes_or_constrains(const mb_user_model *model, const char *knob)
{
    g_autofree char *constraints = mb_json_text(json_object_get(model->space, "constraints"));
    g_autofree char *pattern = g_strconcat("\\b", knob, "\\b", NULL);
    return strcmp(knob, "work_group") == 0 || strcmp(knob, "depth") == 0 ||
           g_regex_match_simple(pattern, constraints, 0, 0);
}

bool mb_user_model_check_macros(const mb_user_model *model, mb_error *error)
{
    json_auto_t *parameters = json_object();
    for (size_t i = 0; i < model->parameter_count; i++) {
        g_autofree char *macro = mb_knob_macro(model->given->parameters[i].name, NULL);
        json_object_set_new(parameters, macro, json_true());
    }
    json_t *knobs = json_object_get(model->space, "knobs");
    g_autoptr(mb_tokens) tokens = mb_tokens_with_knobs(model->source, knobs, parameters);
    const char *name = NULL;
    const json_t *values = NULL;
    json_object_foreach (parameters, name, values)
        if (!mb_macro_reaches_kernel(tokens, name, error))
            return false;
    json_object_foreach (knobs, name, values) {
        if (!mb_knob_reaches_kernel(tokens, name, values, error))
            return false;
        g_autofree char *macro = mb_knob_macro(name, NULL);
        if (json_array_size(values) > 1 && !mb_macro_is_used(tokens, macro) &&
            !sizes_or_constrains(model, name))
            return mb_refuse(error,
                             "%s: the knob '%s' has no effect" MB_REMEDY "Use the macro %s in %s",
                             model->given->variants.name, name, macro, model->given->kernel.name);
    }
    return true;
}
