/* Configs and variants files, read and checked. Errors name file, line, cause and remedy. */
#ifndef MB_CONFIG_CONFIG_H
#define MB_CONFIG_CONFIG_H

#include "bench/config/options.h"
#include "engine/custom_kernel/custom.h"
#include "engine/tune/job/job.h"

typedef struct mb_config {
    char *path, *text;
    char *name;  /* the file's name without folder and extension */
    char **sets; /* the --set assignments, or NULL */
    const mb_workload *workload;
    mb_custom *custom; /* owns the workload, if the config has a `kernel` section; else NULL */

    /* Every top-level key, checked, with defaults filled in and --set and --device applied:
     *   workload, devices [selector, …], problem {setting: [value, …]}, knobs {name: [value, …]},
     *   budget (seconds), evaluations (0 for no limit), search (a strategy), search_seed,
     *   coverage (boolean), floors (boolean), compile_deadline, run_deadline (seconds),
     *   simulation {setting: value} */
    json_t *values;

    /* Every combination of the problem's lists, with its size's settings from `by_size`, and
     * checked by the workload. If there is only one, `values.simulation` has those settings too. */
    json_t *problems;
    json_t
        *space; /* the variants file with the config's narrowing; see engine/tune/space/space.h */
    struct mb_yaml *document; /* for mb_config_locate */

    /* With `methods` or `suite`: a config for each, named after it, and the same for the tuner;
     * else NULL. `workload`, `problems` and `space` are then the first's, and `values` has the keys
     * that differ under that key: {name: {workload, problem, knobs, simulation}}. */
    GPtrArray *parts;
    mb_ranked_workload *methods;
} mb_config;

enum { MB_CONFIG_MAX_PROBLEMS = 1024 };

/* The top-level keys that hold values, as opposed to sections. */
extern const mb_setting mb_config_keys[];

/* The settings of the `simulation` section for a workload, or NULL if it has none. */
typedef const mb_setting *mb_simulation_settings(const mb_workload *workload);
mb_simulation_settings mb_simulation_keys;

/* If `simulation` is NULL, that section is passed over; otherwise `methods` are refused.
 * `arguments` may be NULL. With no `path` the config is made of the arguments alone, and named
 * "verify". */
mb_config *mb_config_read(const char *path, const mb_arguments *arguments,
                          mb_simulation_settings *simulation, mb_error *error);

/* The same, from a file's bytes; `path` only names it. */
mb_config *mb_config_parse(const char *path, const char *bytes, size_t size,
                           const mb_arguments *arguments, mb_simulation_settings *simulation,
                           mb_error *error);
void mb_config_free(mb_config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_config, mb_config_free)

/* The config that `whole` would be with only this one of its problems. `whole` must outlive it. */
mb_config *mb_config_of_problem(const mb_config *whole, size_t index, mb_error *error);

/* For a config that was read without its `simulation` section. If it has one, the problems become
 * those that `simulate` would run, so that their winners are stored where it looks. */
bool mb_config_as_simulated(mb_config *config, mb_error *error);

/* Put before an error where its key was set: "file:line: " or "--set: ". A key that is in no
 * section and not at the top level is the problem's. The fault becomes MB_BAD_INPUT. Returns false.
 */
bool mb_config_locate(const mb_config *config, mb_error *error);

/* The same for an error in one of its problems, whose key may have been set under `by_size`. */
bool mb_config_locate_for(const mb_config *config, const json_t *problem, mb_error *error);

/* Whether every problem fits the device, by the workload's check, and keeps some variant under the
 * config's `knobs`. The error is located. */
bool mb_config_fits(const mb_config *config, const mb_device *device, mb_error *error);

/* The description of a workload's whole space, from its embedded variants file. */
json_t *mb_variants_read(const mb_workload *workload, mb_error *error);

/* `given`, an object of checked values or NULL, completed by the table's defaults. */
json_t *mb_settings_complete(const mb_setting *settings, const json_t *given, mb_error *error);

#endif
