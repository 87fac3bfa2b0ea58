/* The `replay` command, which tries a search strategy on recorded timings. */
#include "bench/cli/command.h"
#include "bench/report/data/recorded_space.h"
#include "engine/base/text.h"

#include <stdio.h>

static struct {
    char *evaluations, *seed, *runs, *strategy;
} given_options;

static const GOptionEntry options[] = {
    {"evaluations", 0, 0, G_OPTION_ARG_FILENAME, &given_options.evaluations,
     "Variants to try in each run (200)", "N"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &given_options.seed, "Seed of the first run (1)", "S"},
    {"runs", 0, 0, G_OPTION_ARG_FILENAME, &given_options.runs,
     "Average over this many successive seeds (1)", "R"},
    {"strategy", 0, 0, G_OPTION_ARG_FILENAME, &given_options.strategy,
     "learning (the default), random or exhaustive", "NAME"},
    {0},
};

typedef struct {
    int64_t evaluations, seed, runs;
    mb_strategy strategy;
} replay_settings;

/* Leaves `value` alone if the option was not given. */
static bool read_count(const char *option, const char *text, int64_t least, int64_t *value,
                       mb_error *error)
{
    if (text && !mb_parse_integer(text, value, error))
        return mb_error_prefix(error, "%s: ", option);
    if (*value < least || *value > UINT32_MAX)
        return mb_refuse(error, "%s: %s is out of range" MB_REMEDY "Give an integer from %d to %u",
                         option, text, (int)least, UINT32_MAX);
    return true;
}

static void print_variant(const char *label, const mb_recorded_space *recording, size_t point)
{
    printf("%s: %.6g ms at", label, recording->times[point]);
    for (size_t knob = 0; knob < mb_space_knob_count(recording->space); knob++) {
        const char *name = mb_space_knob_name(recording->space, knob);
        size_t column = (size_t)mb_csv_column(recording->table, name);
        printf(" %s=%s", name, mb_csv_cell(recording->table, point, column));
    }
    putchar('\n');
}

static void replay(const mb_recorded_space *recording, const replay_settings *t)
{
    printf("variants: %zu\n", mb_space_size(recording->space));
    print_variant("optimum", recording, recording->optimum);
    double sum = 0;
    for (int64_t run = 0; run < t->runs; run++) {
        uint32_t seed = (uint32_t)(t->seed + run);
        g_autoptr(mb_search) search = mb_search_new(recording->space, t->strategy, seed);
        int64_t best = mb_recorded_space_search(recording, search, (size_t)t->evaluations);
        g_autofree char *label = g_strdup_printf("seed %u", seed);
        if (best < 0) {
            printf("%s: every variant tried had failed\n", label);
            continue;
        }
        print_variant(label, recording, (size_t)best);
        sum += recording->times[recording->optimum] / recording->times[best];
    }
    printf("%sfraction of the optimum:\n%.6f\n", t->runs > 1 ? "mean " : "", sum / (double)t->runs);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    replay_settings t = {.evaluations = 200, .seed = 1, .runs = 1, .strategy = MB_SEARCH_LEARNING};
    if (!read_count("--evaluations", given_options.evaluations, 1, &t.evaluations, error) ||
        !read_count("--seed", given_options.seed, 0, &t.seed, error) ||
        !read_count("--runs", given_options.runs, 1, &t.runs, error) ||
        (given_options.strategy && !mb_strategy_named(given_options.strategy, &t.strategy, error)))
        return false;
    g_autoptr(mb_recorded_space) recording = mb_recorded_space_read(arguments->words[0], error);
    if (recording)
        replay(recording, &t);
    return recording != NULL;
}

const mb_command mb_command_replay = {
    .name = "replay",
    .usage = "SPACE.csv",
    .summary = "Try a search strategy on recorded timings",
    .options = options,
    .min_words = 1,
    .max_words = 1,
    .unused_options = MB_OUT | MB_DEVICE | MB_SET,
    .run = run,
};
