#include "bench/session/study_listing.h"

#include <stdlib.h>

/* The array's string with this text, or NULL. */
static const char *find_text(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (g_strcmp0(json_string_value(json_array_get(array, i)), text) == 0)
            return json_string_value(json_array_get(array, i));
    return NULL;
}

/* A setting that has once been a list goes on telling the runs apart. */
json_t *mb_study_listing(const mb_config *config, const json_t *earlier)
{
    json_t *varied = json_pack("[s]", "L"), *runs = json_array(), *problems = json_object();
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(config->values, "problem"), name, values)
        if (!find_text(varied, name) &&
            (json_array_size(values) > 1 || find_text(json_object_get(earlier, "varied"), name)))
            json_array_append_new(varied, json_string(name));
    json_array_extend(runs, json_object_get(earlier, "runs"));
    json_object_update(problems, json_object_get(earlier, "problems"));
    return json_pack("{so ss so so so}", "config_name", mb_json_string(config->name), "workload",
                     config->workload->name, "runs", runs, "varied", varied, "problems", problems);
}

json_t *mb_study_listing_varied(const json_t *listing, const json_t *problem)
{
    const json_t *varied = json_object_get(listing, "varied");
    json_t *values = json_object();
    for (size_t i = 0; i < json_array_size(varied); i++)
        mb_json_copy_member(values, problem, json_string_value(json_array_get(varied, i)));
    return values;
}

static char *name_of(json_t *values)
{
    GString *name = g_string_new("");
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (values, key, value) {
        g_autofree char *text = mb_json_text(value);
        g_string_append_printf(name, "%s%s%s%s", name->len ? "-" : "", key,
                               json_is_number(value) ? "" : "-", text);
    }
    return g_string_free(name, FALSE);
}

/* The listed run that would get the name `usual` if it were new, or NULL. */
static const char *listed_name(const json_t *listing, const char *usual)
{
    const json_t *runs = json_object_get(listing, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const char *name = json_string_value(json_array_get(runs, i));
        json_auto_t *theirs = mb_study_listing_varied(
            listing, json_object_get(json_object_get(listing, "problems"), name));
        g_autofree char *as_new = name_of(theirs);
        if (g_str_equal(as_new, usual))
            return name;
    }
    return NULL;
}

/* The runs stay in the order of their sizes. */
static const char *add_name(json_t *runs, const char *name, int64_t L)
{
    size_t place = 0;
    while (place < json_array_size(runs) &&
           strtoll(json_string_value(json_array_get(runs, place)) + 1, NULL, 10) <= L)
        place++;
    json_array_insert_new(runs, place, json_string(name));
    return json_string_value(json_array_get(runs, place));
}

const char *mb_study_listing_enter(json_t *listing, json_t *problem)
{
    json_t *runs = json_object_get(listing, "runs");
    json_auto_t *values = mb_study_listing_varied(listing, problem);
    g_autofree char *usual = name_of(values);
    const char *name = listed_name(listing, usual);
    name = name ? name : find_text(runs, usual);
    name = name ? name : add_name(runs, usual, mb_int(problem, "L"));
    json_object_set(json_object_get(listing, "problems"), name, problem);
    return name;
}
