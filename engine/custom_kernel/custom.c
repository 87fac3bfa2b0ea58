/* From a description to a workload. */
#include "engine/base/text.h"
#include "engine/custom_kernel/private.h"
#include "engine/device/source.h"
#include "engine/device/source_hash.h"

#include <string.h>

/* Without these, Random123 links on some drivers only, and needs fp64. */
static const char PREAMBLE[] = "#define R123_STATIC_INLINE static inline\n"
                               "#ifndef cl_khr_fp64\n#define R123_USE_U01_DOUBLE 0\n#endif\n";

static const json_t *member(const mb_custom *custom, const char *key)
{
    return json_object_get(custom->description, key);
}

/* Add the formula, or each of the list, that `keys` has under `key`. `path` leads to `keys`. */
static bool add_formulas(mb_custom *custom, const char *path, const json_t *keys, const char *key,
                         unsigned freedom, mb_error *error)
{
    const json_t *value = json_object_get(keys, key);
    size_t count = json_is_array(value) ? json_array_size(value) : mb_given(keys, key);
    for (size_t i = 0; i < count; i++) {
        const json_t *text = json_is_array(value) ? json_array_get(value, i) : value;
        if (!mb_formula_add(custom, json_string_value(text), freedom, error))
            return mb_error_blame(error, "%s.%s", path, key);
    }
    return true;
}

static bool add_parameter(mb_custom *custom, const char *name, const json_t *keys, mb_error *error)
{
    if (custom->parameter_count == MB_CUSTOM_MAX_ARGUMENTS)
        return mb_refuse(
            error, "kernel.arguments" MB_CAUSE "more than the limit of %d" MB_REMEDY "Merge some",
            MB_CUSTOM_MAX_ARGUMENTS);
    const mb_type *type = mb_type_named(mb_text(keys, "type"));
    custom->parameters[custom->parameter_count++] =
        (mb_parameter){name, keys, type,
                       mb_given(keys, "value")   ? MB_SCALAR
                       : mb_given(keys, "local") ? MB_LOCAL_BUFFER
                                                 : MB_GLOBAL_BUFFER};
    g_autofree char *path = g_strconcat("kernel.arguments.", name, NULL);
    unsigned element = type->real ? MB_MAY_BE_REAL | MB_NO_DIVISION : 0;
    return add_formulas(custom, path, keys, "value", element | MB_MAY_VARY, error) &&
           add_formulas(custom, path, keys, "local", MB_MAY_VARY, error) &&
           add_formulas(custom, path, keys, "count", 0, error) &&
           add_formulas(custom, path, keys, "low", element, error) &&
           add_formulas(custom, path, keys, "high", element, error) &&
           add_formulas(custom, path, keys, "among", element, error);
}

static bool add_everything(mb_custom *custom, mb_error *error)
{
    const json_t *kernel = custom->description;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)member(custom, "arguments"), name, value)
        if (!add_parameter(custom, name, value, error))
            return false;
    json_object_foreach ((json_t *)member(custom, "defines"), name, value)
        if (!add_formulas(custom, "kernel.defines", member(custom, "defines"), name,
                          MB_MAY_BE_REAL | MB_MAY_VARY | MB_FOR_MACRO, error))
            return false;
    const json_t *reference = member(custom, "reference");
    return add_formulas(custom, "kernel", kernel, "constraints", MB_MAY_VARY, error) &&
           add_formulas(custom, "kernel", kernel, "global", MB_MAY_VARY, error) &&
           add_formulas(custom, "kernel", kernel, "local", MB_MAY_VARY, error) &&
           add_formulas(custom, "kernel", kernel, "updates", 0, error) &&
           add_formulas(custom, "kernel.reference", reference, "global", MB_MAY_VARY, error) &&
           add_formulas(custom, "kernel.reference", reference, "local", MB_MAY_VARY, error);
}

/* Any setting may decide the winner, so all but these two count as compiled in. */
static mb_setting *settings_table(const json_t *settings)
{
    mb_setting *table = g_new0(mb_setting, json_object_size(settings) + 1), *next = table;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)settings, name, value) {
        if (strcmp(name, "walkers") == 0 || strcmp(name, "seed") == 0)
            *next++ = (mb_setting){name, MB_INTEGER, NULL, name[0] == 'w', UINT32_MAX, .help = ""};
        else if (json_is_real(value))
            *next++ = (mb_setting){name, MB_REAL, NULL, -1e308, 1e308, .compiled = true};
        else
            *next++ = (mb_setting){name, MB_INTEGER,      NULL, strcmp(name, "L") == 0 ? 1 : -1e18,
                                   1e18, .compiled = true};
    }
    return table;
}

const mb_custom *mb_custom_of(const mb_workload *workload)
{
    return workload->plan == mb_custom_plan ? workload->model : NULL;
}

mb_custom *mb_custom_new(const json_t *description, mb_error *error)
{
    g_autoptr(mb_custom) custom = g_new0(mb_custom, 1);
    custom->description = json_deep_copy(description);
    g_autofree char *file = g_path_get_basename(mb_text(description, "file"));
    custom->name = g_strconcat(file, ":", mb_text(description, "name"), NULL);
    custom->settings = settings_table(member(custom, "settings"));
    custom->workload = (mb_workload){.name = custom->name,
                                     .unit = mb_text(custom->description, "unit"),
                                     .settings = custom->settings,
                                     .source_text = mb_text(custom->description, "source"),
                                     .kind = MB_OPERATOR,
                                     .model = custom,
                                     .derive = mb_custom_derive,
                                     .check = mb_custom_check,
                                     .fields = mb_custom_fields,
                                     .read_inputs = mb_custom_read_inputs,
                                     .expect = mb_custom_expect,
                                     .variant_size = sizeof(mb_custom_variant),
                                     .plan = mb_custom_plan,
                                     .check_kernel = mb_signature_check,
                                     .buffers = mb_custom_buffers,
                                     .launch = mb_custom_launch};
    custom->reference = custom->workload;
    custom->reference.plan = mb_custom_plan_reference;
    mb_formulas_init(custom);
    return add_everything(custom, error) ? g_steal_pointer(&custom) : NULL;
}

void mb_custom_free(mb_custom *custom)
{
    if (!custom)
        return;
    json_decref(custom->description);
    json_decref(custom->vocabulary);
    g_array_unref(custom->variables);
    g_hash_table_unref(custom->formulas);
    g_free(custom->name);
    g_free(custom->settings);
    g_free(custom);
}

const mb_workload *mb_custom_workload(const mb_custom *custom)
{
    return &custom->workload;
}

const json_t *mb_custom_description(const mb_custom *custom)
{
    return custom->description;
}

json_t *mb_custom_summary(const mb_custom *custom)
{
    json_t *summary = json_deep_copy(custom->description);
    json_object_del(summary, "source");
    return summary;
}

json_t *mb_custom_provenance(const mb_custom *custom)
{
    bool files = false;
    bool tolerant = false;
    for (size_t i = 0; i < custom->parameter_count; i++) {
        const json_t *keys = custom->parameters[i].keys;
        files |= mb_given(keys, "expect");
        tolerant |= mb_real(keys, "tolerance") > 0 || mb_real(keys, "relative_tolerance") > 0;
    }
    const char *reference = mb_text(member(custom, "reference"), "name");
    g_autofree char *check = g_strconcat(
        *reference ? "the kernel " : "", reference, *reference ? " on the same device" : "",
        *reference && files ? " and " : "", files ? "files of expected values" : "",
        tolerant ? ", within a tolerance," : "", NULL);
    return json_pack("{so? ss}", "origin", json_deep_copy(member(custom, "origin")), "check",
                     check);
}

static bool read_files(const mb_custom *custom, const json_t *problem, mb_error *error)
{
    const mb_scope scope = {.custom = custom, .problem = problem};
    for (size_t i = 0; i < custom->parameter_count; i++)
        if (!mb_data_read(&scope, &custom->parameters[i], "file", NULL, error) ||
            !mb_data_read(&scope, &custom->parameters[i], "expect", NULL, error))
            return false;
    return true;
}

/* The space of variants is left out, since a wider one does not outdate a winner. */
static char *digest_of(const mb_custom *custom)
{
    static const char *const left_out[] = {"folder", "origin", "knobs", "constraints", "settings"};
    json_auto_t *deciding = json_copy(custom->description);
    for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++)
        json_object_del(deciding, left_out[i]);
    g_autofree char *text = mb_json_text(deciding);
    return mb_text_hash(text);
}

bool mb_custom_seal(mb_custom *custom, const json_t *problems, mb_error *error)
{
    json_t *description = custom->description;
    g_autofree char *flat =
        mb_source_flatten_file(mb_text(description, "folder"), mb_text(description, "file"), error);
    if (!flat)
        return mb_error_blame(error, "kernel.file");
    if (!mb_refuse_unused_knobs(custom, problems, flat, error))
        return false;
    json_object_set_new(description, "digests", json_object());
    for (size_t i = 0; i < json_array_size(problems); i++)
        if (!read_files(custom, json_array_get(problems, i), error))
            return false;
    g_autofree char *digest = digest_of(custom);
    g_autofree char *source =
        g_strconcat(PREAMBLE, flat, "\n" MB_HASHED_COMMENT, digest, " */\n", NULL);
    json_object_set_new(description, "source", mb_json_string(source));
    custom->workload.source_text = mb_text(description, "source");
    return true;
}
