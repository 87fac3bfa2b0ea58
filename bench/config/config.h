/* Configs and variants files, read and checked. Errors name file, line, cause and remedy. */
#ifndef MB_CONFIG_H
#define MB_CONFIG_H

#include "bench/command.h"
#include "engine/workload.h"

typedef struct mb_config {
    char *path, *text;
    char *name; /* the file's name without folder and extension */
    const mb_workload *workload;

    /* Every top-level key, checked, with defaults filled in and --set and --device applied:
     *   workload, devices [selector, …], problem {setting: [value, …]}, knobs {name: [value, …]},
     *   budget (seconds), evaluations (0 for no limit), search (a strategy), search_seed,
     *   coverage (boolean), floors (boolean), compile_deadline, run_deadline (seconds),
     *   simulation {setting: value} */
    json_t *values;
    json_t *problems; /* every combination of the problem's lists, each checked by the workload */
    json_t *space;    /* the variants file with the config's narrowing; see engine/tune/space.h */
    struct mb_yaml *document; /* for mb_config_locate */
} mb_config;

/* `simulation` gives the settings of the `simulation` section for a workload, or NULL if it has
 * none; if the function itself is NULL, the section is passed over. */
mb_config *mb_config_read(const char *path, const mb_arguments *arguments,
                          const mb_setting *(*simulation)(const mb_workload *), mb_error *error);
void mb_config_free(mb_config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_config, mb_config_free)

/* Prefix an error with where `key` ("problem.L") was set: "file:line: " or "--set: ". False. */
bool mb_config_locate(const mb_config *config, const char *key, mb_error *error);

/* Whether every problem fits the device, by the workload's check; the error is located. */
bool mb_config_fits(const mb_config *config, const mb_device *device, mb_error *error);

/* The description of a workload's whole space, from its embedded variants file. */
json_t *mb_variants_read(const mb_workload *workload, mb_error *error);

/* `given`, an object of checked values or NULL, completed by the table's defaults. */
json_t *mb_settings_complete(const mb_setting *settings, const json_t *given, mb_error *error);

#endif
