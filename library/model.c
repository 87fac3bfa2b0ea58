/* Turns a user's definition into a model that the engine can run. */
#include "library/model.h"

#include "bench/config/variants.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/device/source.h"
#include "physics/random/random.h"

#include <math.h>
#include <string.h>

enum { MAX_STATE_BYTES = 1 << 20, MAX_TABLE_BYTES = 1 << 30, MAX_REACH = 1024 };

/* A model's table of settings has these, then its parameters, and then the shared ones. */
static const mb_setting hidden_settings[] = {
    {"model", MB_PATH, .compiled = true},
    {MB_SETTING(mb_user_values, measure), MB_PATH},
};

static const mb_setting shared_settings[] = {
    {"walkers", MB_INTEGER, "auto", 2, 1 << 26, .words = "auto"},
    MB_STREAM_SETTINGS(mb_user_values),
    {MB_SETTING(mb_user_values, group_size), MB_INTEGER, "0", 0, 1 << 26, .compiled = true},
    {0},
};

static bool matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

static bool check_members(const muca_workload *given, mb_error *error)
{
    if (!given || !matches("^[A-Za-z0-9_-]{1,64}$", given->name))
        return mb_refuse(error, "the workload needs a name of 1 to 64 letters, digits, - and _");
    const char *missing = !given->kernel.name     ? "kernel.name"
                          : !given->variants.name ? "variants.name"
                          : !given->shape         ? "shape"
                          : !given->energy        ? "energy"
                          : !given->propose       ? "propose"
                          : !given->apply         ? "apply"
                                                  : NULL;
    return !missing || mb_refuse(error, "%s: the workload's member `%s` is NULL" MB_REMEDY "Set it",
                                 given->name, missing);
}

static bool is_taken(const char *name, const mb_setting *settings)
{
    for (; settings->name; settings++)
        if (mb_same_word(name, settings->name))
            return true;
    return mb_same_word(name, "device");
}

static mb_setting setting_of(const muca_parameter *given, size_t index)
{
    mb_setting setting = {given->name,
                          MB_INTEGER,
                          g_strdup_printf("%d", given->fallback),
                          given->low,
                          given->high,
                          .compiled = true,
                          .member = MB_MEMBER_OF(mb_user_values, parameters[0])};
    setting.member.offset += index * setting.member.size;
    return setting;
}

static bool list_settings(mb_user_model *model, mb_error *error)
{
    model->settings = g_new0(mb_setting, G_N_ELEMENTS(hidden_settings) + MB_MAX_PARAMETERS +
                                             G_N_ELEMENTS(shared_settings));
    memcpy(model->settings, hidden_settings, sizeof hidden_settings);
    mb_setting *next = model->settings + G_N_ELEMENTS(hidden_settings);
    for (const muca_parameter *given = model->given->parameters; given && given->name; given++) {
        if (model->parameter_count == MB_MAX_PARAMETERS)
            return mb_refuse(
                error, "more than the limit of %d parameters" MB_REMEDY "End their table with {0}",
                MB_MAX_PARAMETERS);
        if (!matches("^[A-Za-z][A-Za-z0-9_]{0,23}$", given->name) ||
            is_taken(given->name, model->settings) || is_taken(given->name, shared_settings))
            return mb_refuse(error,
                             "'%.80s' cannot name a parameter" MB_REMEDY "Use up to 24 letters, "
                             "digits and _, and no name that another setting has",
                             given->name);
        *next++ = setting_of(given, model->parameter_count++);
    }
    memcpy(next, shared_settings, sizeof shared_settings);
    return true;
}

const mb_setting *mb_user_model_settings(const mb_user_model *model)
{
    return model->settings + G_N_ELEMENTS(hidden_settings);
}

static bool check_knobs(const mb_user_model *model, mb_error *error)
{
    const char *file = model->given->variants.name;
    json_t *knobs = json_object_get(model->space, "knobs");
    const char *name = NULL;
    const json_t *values = NULL;
    json_object_foreach (knobs, name, values) {
        if (is_taken(name, model->settings))
            return mb_refuse(error,
                             "%s: the knob '%s' has the name of a setting" MB_REMEDY "Rename it",
                             file, name);
        bool counts = g_str_equal(name, "work_group") || g_str_equal(name, "depth");
        for (size_t i = 0; counts && i < json_array_size(values); i++)
            if (json_integer_value(json_array_get(values, i)) < 1)
                return mb_refuse(error,
                                 "%s: %s sizes the launch" MB_REMEDY "Give it integers from 1",
                                 file, name);
    }
    return json_object_get(knobs, "work_group") ||
           mb_refuse(error,
                     "%s: no work_group" MB_REMEDY "Add 'work_group: [64, 128]' under 'knobs:'",
                     file);
}

static bool read_variants(mb_user_model *model, mb_error *error)
{
    const muca_file *file = &model->given->variants;
    size_t size = file->text ? strlen(file->text) : 0;
    g_autofree char *bytes = file->text ? g_strdup(file->text)
                                        : mb_read_file(file->name, MB_YAML_MAX_BYTES, &size, error);
    g_autofree char *text = bytes ? mb_decode_text(bytes, size, error) : NULL;
    if (!text)
        return bytes && mb_error_prefix(error, "%s: ", file->name);
    model->space = mb_variants_parse(file->name, text, model->settings, error);
    return model->space && check_knobs(model, error);
}

static bool read_kernel(mb_user_model *model, mb_error *error)
{
    const muca_file *file = &model->given->kernel;
    g_autofree char *path = mb_absolute_path(file->name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    model->source = file->text ? mb_source_flatten_text(folder, name, file->text, error)
                               : mb_source_flatten_file(folder, name, error);
    return model->source && mb_user_model_check_macros(model, error);
}

mb_user_model *mb_user_model_new(const muca_workload *given, mb_error *error)
{
    if (!check_members(given, error))
        return NULL;
    g_autoptr(mb_user_model) model = g_new0(mb_user_model, 1);
    model->given = given;
    if (!list_settings(model, error) || !read_variants(model, error) || !read_kernel(model, error))
        return NULL;
    model->workload = mb_user_model_workload;
    model->workload.name = given->name;
    model->workload.model = model;
    model->workload.settings = model->settings;
    model->workload.source_text = model->source;
    return g_steal_pointer(&model);
}

void mb_user_model_free(mb_user_model *model)
{
    if (!model)
        return;
    for (size_t i = 0; i < model->parameter_count; i++)
        g_free((char *)mb_user_model_settings(model)[i].fallback);
    g_free(model->settings);
    g_free((void *)model->problem.table);
    mb_survey_clear(&model->survey);
    g_free(model->fingerprint);
    json_decref(model->space);
    g_free(model->source);
    g_free(model);
}

/* What is wrong with a shape, or NULL. */
static const char *fault_of(const muca_shape *shape)
{
    if (shape->state_bytes < 1 || shape->state_bytes > MAX_STATE_BYTES)
        return "state_bytes must be from 1 to 2^20";
    if (shape->sites < 1)
        return "sites must be at least 1";
    if (!(shape->ln_states > 0 && isfinite(shape->ln_states)))
        return "ln_states must be a positive number";
    if (shape->spacing < 1 || shape->largest_change < shape->spacing ||
        shape->largest_change > INT32_MAX || shape->largest_change / shape->spacing > MAX_REACH)
        return "spacing must be at least 1, and largest_change 1 to 1024 times that, below 2^31";
    if (shape->table_bytes > MAX_TABLE_BYTES)
        return "table_bytes must be at most 2^30";
    if (!(shape->ground_states >= 0 && isfinite(shape->ground_states)))
        return "ground_states must be 0 or a positive number";
    if (!(shape->relaxation >= 0 && shape->relaxation <= 1e15))
        return "relaxation must be from 0 to 1e15";
    return NULL;
}

static bool take_shape(mb_user_model *model, mb_error *error)
{
    muca_shape *shape = &model->shape;
    const char *fault = model->given->shape(model->values, shape);
    if (fault)
        return mb_refuse(error, "%s", fault);
    if (shape->relaxation == 0)
        shape->relaxation = MIN(pow((double)shape->sites, 2.25) / 2, 1e15);
    fault = fault_of(shape);
    if (fault)
        return mb_refuse(error, "in the shape, %s" MB_REMEDY "Correct the function `shape`", fault);
    void *table = g_try_malloc0(MAX(shape->table_bytes, 1));
    if (!table)
        return mb_fail(error, "the host has no room for the table" MB_REMEDY "Make it smaller");
    if (model->given->fill_table)
        model->given->fill_table(model->values, table);
    model->problem = (muca_problem){model->values, table};
    return true;
}

/* Almost any change to the model's functions sends the survey's walk another way. */
static char *fingerprint_of(const mb_user_model *model)
{
    const mb_survey *survey = &model->survey;
    const int64_t numbers[] = {survey->lowest, model->shape.spacing, (int64_t)survey->reach,
                               (int64_t)model->shape.state_bytes, llround(model->shape.relaxation)};
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)model->given->name, -1);
    g_checksum_update(sum, (const guchar *)model->values, sizeof model->values);
    g_checksum_update(sum, (const guchar *)numbers, sizeof numbers);
    g_checksum_update(sum, model->problem.table, (gssize)model->shape.table_bytes);
    g_checksum_update(sum, (const guchar *)survey->visits,
                      (gssize)(survey->bins * sizeof *survey->visits));
    g_checksum_update(sum, survey->states[0], (gssize)model->shape.state_bytes);
    return g_strndup(g_checksum_get_string(sum), 16);
}

bool mb_user_model_resolve(mb_user_model *model, json_t *problem, mb_error *error)
{
    mb_user_values values = {0};
    mb_settings_fill(model->settings, problem, &values);
    memcpy(model->values, values.parameters, sizeof model->values);
    if (!take_shape(model, error) || !mb_survey_make(model, &model->survey, error))
        return mb_error_prefix(error, "%s: ", model->given->name);
    model->fingerprint = fingerprint_of(model);
    json_object_set_new(problem, "model", json_string(model->fingerprint));
    return true;
}
