/* The top-level keys of a config that hold values. docs/config.md is generated from this table. */
#include "bench/config/config.h"

enum { YEAR = 365 * 86400 };

const mb_setting mb_config_keys[] = {
    {"workload", MB_PATH, NULL,
     .help = "The model to run, such as `muca-ising2d`. Leave it out if the config has "
             "[`kernel`](own-kernel.md)"},
    {"devices", MB_PATH, "any", .list = true,
     .words = "any all gpu cpu amd-gpu nvidia-gpu intel-gpu apple-gpu",
     .help = "[Selectors](devices.md); the first that matches wins. `--device` replaces the list"},
    {"budget", MB_SECONDS, "3m", 0.001, YEAR,
     .help = "Time for tuning, shared by all devices and problems"},
    {"objective", MB_CHOICE, "time", .words = "time energy",
     .help = "What a winner has least of, per update. `energy` needs a [counter](energy.md)"},
    {"evaluations", MB_INTEGER, "0", 0, 1e9,
     .help = "The most variants to search for each device and problem; 0 sets no limit"},
    {"search", MB_CHOICE, "learning", .words = "learning random exhaustive",
     .help = "The [search strategy](search.md)"},
    {"search_seed", MB_INTEGER, "1", 0, UINT32_MAX,
     .help = "Seeds the search. It never changes the physics"},
    {"coverage", MB_BOOLEAN, "true",
     .help = "Also make the [experiments](tuning.md#experiments) that the figures show"},
    {"floors", MB_BOOLEAN, "true",
     .help = "Also measure the limits set by random numbers and by bandwidth"},
    {"compile_deadline", MB_SECONDS, "60s", 0.001, YEAR,
     .help = "A variant that takes longer to build is given up"},
    {"run_deadline", MB_SECONDS, "30s", 0.001, YEAR,
     .help = "A variant that runs for longer without an answer is given up"},
    {"rank_by", MB_CHOICE, MB_INDEPENDENT_SAMPLE, .words = MB_INDEPENDENT_SAMPLE " " MB_LN_G_ERROR,
     .help = "With `methods`, the goal whose time [ranks them](ranking.md)"},
    {"target_error", MB_REAL, "0.01", 1e-6, 10,
     .help = "With `rank_by: ln_g_error`, the RMS error of ln g to reach"},
    {"suite_version", MB_INTEGER, "1", 1, 1e6,
     .help = "With [`suite`](suite.md), the version of its list, which reports name"},
    {0},
};
