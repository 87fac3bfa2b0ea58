/* Configs that give only a workload, a size, a temperature and a seed must give the right physics.
 * This draws 300 of them, runs the program on each, and compares thermo.csv with an oracle.
 *
 * MINIMAL_WORKLOADS=potts2d,xy-hmc and MINIMAL_DRAWS=0..149 select a part, and MINIMAL_SEED=2 gives
 * other draws. Any 32 draws in a row cover every system. */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/tune/space/space.h"
#include "tests/support/home.h"
#include "tests/support/oracle.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <sys/wait.h>

enum {
    DRAWS = 300,
    SAMPLED_UPDATES = 8000000, /* of single spins, by an oracle that samples */
};

static const double MOST_ERRORS = 5;
static const double LEAST_SHARE = 0.95; /* of the rows, that have values */
static const double PRINTED = 5e-15;    /* the relative rounding of 15 digits */
static const double HOTTEST = 1e-6;
static const double COLDEST = 100;

typedef enum { ISING, CUBIC_ISING, POTTS, GLASS, XY, HEISENBERG } spin_model;

typedef struct {
    const char *workload;
    spin_model model;
    unsigned L, q;
    bool magnetisation; /* asked of a multicanonical run */
} spin_system;

/* Each size is compiled once, so there are few. One that is listed again is drawn more often. */
static const spin_system systems[] = {
    {"ising2d", ISING, .L = 4},
    {"ising3d", CUBIC_ISING, .L = 4},
    {"potts2d", POTTS, .L = 4, .q = 50},
    {"swendsen-wang", POTTS, .L = 4, .q = 100},
    {"spinglass", GLASS, .L = 4},
    {"heisenberg2d", HEISENBERG, .L = 4},
    {"xy-hmc", XY, .L = 4},
    {"muca-ising2d", ISING, .L = 4, .magnetisation = true},
    {"muca-potts2d", POTTS, .L = 4, .q = 50},
    {"wang-landau", ISING, .L = 4},
    {"dos-ising2d", ISING, .L = 6},
    {"dos-ising3d", CUBIC_ISING, .L = 4},

    {"ising2d", ISING, .L = 8},
    {"ising3d", CUBIC_ISING, .L = 4},
    {"potts2d", POTTS, .L = 4, .q = 3},
    {"swendsen-wang", ISING, .L = 8},
    {"spinglass", GLASS, .L = 4},
    {"heisenberg2d", HEISENBERG, .L = 8},
    {"xy-hmc", XY, .L = 8},
    {"muca-ising2d", ISING, .L = 8},
    {"muca-potts2d", POTTS, .L = 3, .q = 3},
    {"wang-landau", ISING, .L = 6},

    {"ising2d", ISING, .L = 6},
    {"ising2d", ISING, .L = 16},
    {"potts2d", POTTS, .L = 4, .q = 10},
    {"potts2d", POTTS, .L = 4, .q = 255},
    {"swendsen-wang", POTTS, .L = 3, .q = 5},
    {"swendsen-wang", POTTS, .L = 4, .q = 20},
    {"spinglass", GLASS, .L = 4},
    {"heisenberg2d", HEISENBERG, .L = 6},
    {"xy-hmc", XY, .L = 5},
    {"muca-potts2d", POTTS, .L = 4, .q = 10, .magnetisation = true},
};

enum { SYSTEMS = G_N_ELEMENTS(systems), WORKLOADS = 12 /* the first systems have one each */ };

typedef struct {
    unsigned number;
    const spin_system *system;
    double beta;
    uint32_t seed;
    bool listed; /* β goes into simulation.betas, where problem.beta would do too */
} draw;

/* Of one workload. */
typedef struct {
    unsigned rows, rows_with_values, deviations, failures;
    double largest, squares; /* of deviation / error */
    double seconds, oracle_seconds;
    GHashTable *unchecked; /* names of columns */
} tally;

static char *program;

/* The transition or the crossover. Small lattices have a first-order one somewhat early. */
static double transition(const spin_system *system)
{
    const double others[] = {
        [ISING] = 0.4407, [CUBIC_ISING] = 0.2217, [GLASS] = 1, [XY] = 1.12, [HEISENBERG] = 1.5};
    if (system->model != POTTS)
        return others[system->model];
    return log1p(sqrt(system->q)) * (system->q > 4 ? 0.95 : 1);
}

/* Each system's draws alternate between the whole range of β, whose ends come up now and then, and
 * the transition, at up to 10% to a factor of 5 from it. */
static draw draw_config(uint32_t seed, unsigned number)
{
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, number}, 2);
    draw drawn = {number, &systems[number % SYSTEMS], .seed = g_rand_int(random)};
    drawn.listed = g_rand_boolean(random);
    if ((number / SYSTEMS + number % SYSTEMS) % 2) {
        double beta = exp(g_rand_double_range(random, log(HOTTEST / 2), log(2 * COLDEST)));
        drawn.beta = CLAMP(beta, HOTTEST, COLDEST);
    } else {
        double width = 0.1 * pow(16, g_rand_double(random));
        drawn.beta = transition(drawn.system) * exp(g_rand_double_range(random, -width, width));
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    drawn.beta = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.5g", drawn.beta), NULL);
    return drawn;
}

static const mb_census *census_of(const spin_system *system)
{
    static mb_census *censuses[SYSTEMS];
    size_t first = 0;
    while (systems[first].model != system->model || systems[first].L != system->L ||
           systems[first].q != system->q)
        first++;
    if (!censuses[first])
        censuses[first] = system->model == POTTS         ? mb_census_potts(system->L, system->q)
                          : system->model == CUBIC_ISING ? mb_census_cube()
                          : system->L <= 8               ? mb_census_ising(system->L)
                                                         : mb_census_beale(system->L);
    return censuses[first];
}

static mb_oracle sample(const draw *drawn, unsigned components)
{
    const unsigned L = drawn->system->L;
    return mb_oracle_by_sampling((mb_vector_model){components, 2, L}, drawn->beta,
                                 SAMPLED_UPDATES / (L * L), drawn->seed);
}

static mb_oracle oracle_of(const draw *drawn)
{
    const spin_model model = drawn->system->model;
    if (model == GLASS)
        return mb_oracle_of_glass(drawn->beta);
    if (model == XY || model == HEISENBERG) {
        const unsigned components = model == XY ? 2 : 3;
        mb_oracle oracle = sample(drawn, components);
        mb_oracle_add_series(&oracle, components, drawn->beta);
        mb_oracle_add(&oracle, (mb_known){"exp_minus_dh", .value = 1});
        return oracle;
    }
    mb_oracle oracle = mb_oracle_of_census(census_of(drawn->system), drawn->beta);
    /* Beale's solution leaves the magnetisation to the sampler, as long as that sees excitations.
     */
    if (!mb_oracle_find(&oracle, "abs_m") && drawn->beta < 1) {
        const mb_oracle sampled = sample(drawn, 1);
        for (size_t i = 0; i < sampled.count; i++)
            mb_oracle_add(&oracle, sampled.known[i]);
    }
    return oracle;
}

static bool has_setting(const mb_setting *settings, const char *name)
{
    while (settings->name && !g_str_equal(settings->name, name))
        settings++;
    return settings->name != NULL;
}

/* One variant, so that nothing is tuned; knobs change no result. The Heisenberg model's starting
 * variants for a CPU are too wide for these lattices. */
static json_t *knobs_of(const spin_system *system, const mb_run *run)
{
    if (system->model != HEISENBERG || mb_test_device()->type != MB_CPU)
        return mb_test_starting_knobs(run);
    json_auto_t *description = mb_variants_read(run->workload, NULL);
    json_auto_t *narrow =
        json_pack("{ss si}", "layout", "planes", "lanes", system->L % 4 ? 1 : (int)system->L / 2);
    return mb_space_complete(description, narrow);
}

static char *config_of(const draw *drawn)
{
    const spin_system *system = drawn->system;
    const mb_workload *workload = mb_workload_named(system->workload);
    const mb_simulation *simulation = workload->simulation;
    g_autoptr(GString) problem = g_string_new(NULL);
    g_autoptr(GString) settings = g_string_new(NULL);
    g_string_printf(problem, "{\"L\": %u, \"seed\": %u", system->L, drawn->seed);
    if (system->model == POTTS)
        g_string_append_printf(problem, ", \"q\": %u", system->q);
    if (system->model == GLASS)
        g_string_append(problem, ", \"dimensions\": 2");
    if (!has_setting(simulation->settings, "betas"))
        g_string_printf(settings, "\"beta_min\": %g, \"beta_max\": %g, \"beta_points\": 1%s",
                        drawn->beta, drawn->beta,
                        system->magnetisation ? ", \"magnetisation\": true" : "");
    else if (drawn->listed || !has_setting(workload->settings, "beta"))
        g_string_printf(settings, "\"betas\": [%g]", drawn->beta);
    else
        g_string_append_printf(problem, ", \"beta\": %g", drawn->beta);
    g_string_append_c(problem, '}');
    g_string_append_c(g_string_prepend_c(settings, '{'), '}');

    g_autoptr(mb_run) run = mb_test_run_of(workload, problem->str, settings->str);
    json_auto_t *knobs = knobs_of(system, run);
    g_autofree char *pinned = mb_json_text(knobs);
    return g_strdup_printf(
        "{\"workload\": \"%s\", \"problem\": %s, \"simulation\": %s, \"knobs\": %s}",
        system->workload, problem->str, settings->str, pinned);
}

/* What the program did with a draw. The names and cells are NULL unless there is just one row. */
typedef struct {
    int exit_status;
    char *messages;
    char **names, **cells;
} outcome;

static void outcome_clear(outcome *got)
{
    g_free(got->messages);
    g_strfreev(got->names);
    g_strfreev(got->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outcome, outcome_clear)

static outcome simulate(const draw *drawn, const char *config)
{
    assert_true(g_file_set_contents("draw.yaml", config, -1, NULL));
    g_autofree char *folder = g_strdup_printf("draw-%u", drawn->number);
    g_autofree char *device = g_strdup_printf("%d", (int)mb_test_device()->index);
    char *command[] = {"timeout",  "600",  program, "simulate", "draw.yaml", "--no-figures",
                       "--device", device, "--out", folder,     NULL};
    outcome got = {0};
    int status = 0;
    assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                             NULL, NULL, NULL, &got.messages, &status, NULL));
    got.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);

    g_autofree char *path = g_build_filename(folder, "thermo.csv", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return got;
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    if (g_strv_length(lines) == 2) {
        got.names = g_strsplit(lines[0], ",", 0);
        got.cells = g_strsplit(lines[1], ",", 0);
        assert_int_equal(g_strv_length(got.cells), g_strv_length(got.names));
    }
    return got;
}

/* NULL if there is no such column. */
static const char *cell(const outcome *got, const char *name)
{
    int column = mb_word_index(name, (const char *const *)got->names);
    return column < 0 ? NULL : got->cells[column];
}

/* NaN for anything but a number. */
static double number(const char *text)
{
    double value = 0;
    return text && mb_parse_real(text, &value, NULL) ? value : NAN;
}

static void check_value(const mb_known *known, const char *text, const char *error_text, tally *sum,
                        GString *faults)
{
    const double value = number(text);
    const double error = number(error_text);
    const double distance = fabs(value - known->value);
    const double rounding = PRINTED * fabs(value) + known->rounding;
    const double beyond = distance <= rounding ? 0 : distance - rounding;
    double deviation = beyond == 0 && known->error == 0 ? 0 : INFINITY;
    if (error > 0 && isfinite(value)) {
        deviation = beyond / hypot(error, known->error);
        sum->deviations++;
        sum->squares += deviation * deviation;
    }
    sum->largest = fmax(sum->largest, deviation);
    if (deviation > MOST_ERRORS)
        g_string_append_printf(
            faults, "    %s is %s +- %s, and should be %.15g +- %.2g: %.3g errors\n", known->column,
            text, *error_text ? error_text : "nothing", known->value, known->error, deviation);
}

/* Returns whether every observable has a value. An autocorrelation time may be unknown. */
static bool check_values(const outcome *got, const mb_oracle *oracle, tally *sum, GString *faults)
{
    bool whole = true;
    for (size_t column = 0; got->names[column]; column++) {
        const char *name = got->names[column];
        if (g_str_has_suffix(name, "_error") || g_str_equal(name, "beta") ||
            g_str_equal(name, "status"))
            continue;
        g_autofree char *error_name = g_strconcat(name, "_error", NULL);
        const char *error = cell(got, error_name);
        const mb_known *known = mb_oracle_find(oracle, name);
        if (!known)
            g_hash_table_add(sum->unchecked, g_strdup(name));
        if (!*got->cells[column])
            whole = whole && g_str_has_prefix(name, "tau_");
        else if (known)
            check_value(known, got->cells[column], error ? error : "", sum, faults);
    }
    return whole;
}

static void check_row(const draw *drawn, const outcome *got, const mb_oracle *oracle, tally *sum,
                      GString *faults)
{
    if (number(cell(got, "beta")) != drawn->beta)
        g_string_append(faults, "    the row is not at the beta that was asked for\n");
    const char *const needed[] = {"energy", "specific_heat", "status",
                                  cell(got, "susceptibility") ? "susceptibility_hot" : NULL, NULL};
    for (const char *const *name = needed; *name; name++)
        if (!cell(got, *name))
            g_string_append_printf(faults, "    there is no column %s\n", *name);

    const bool whole = check_values(got, oracle, sum, faults);
    const char *status = cell(got, "status") ? cell(got, "status") : "";
    sum->rows_with_values += whole;
    if (!whole)
        printf("draw %u, %s at beta = %g, lacks values: %s\n", drawn->number,
               drawn->system->workload, drawn->beta, status);
    if (!whole && (!*status || g_str_equal(status, MB_ROW_OK)))
        g_string_append(faults, "    the status gives no cause for the empty cells\n");
    if (got->exit_status != !whole)
        g_string_append_printf(faults, "    the exit status is %d, and should be %d\n%s",
                               got->exit_status, !whole, got->messages);
}

static void run_draw(const draw *drawn, tally *sum)
{
    g_autofree char *config = config_of(drawn);
    g_autoptr(GTimer) timer = g_timer_new();
    g_auto(outcome) got = simulate(drawn, config);
    sum->seconds += g_timer_elapsed(timer, NULL);
    g_timer_start(timer);
    mb_oracle oracle = oracle_of(drawn);
    mb_oracle_add(&oracle, (mb_known){"temperature", .value = 1 / drawn->beta});
    sum->oracle_seconds += g_timer_elapsed(timer, NULL);

    g_autoptr(GString) faults = g_string_new(NULL);
    sum->rows++;
    if (got.names)
        check_row(drawn, &got, &oracle, sum, faults);
    else
        g_string_printf(faults, "    there is no thermo.csv of one row; the exit status is %d\n%s",
                        got.exit_status, got.messages);
    sum->failures += faults->len > 0;
    if (faults->len)
        printf("draw %u FAILED: echo '%s' >draw.yaml && ./muca-bench simulate draw.yaml\n%s",
               drawn->number, config, faults->str);
    fflush(stdout);
}

static void print_tally(const char *workload, const tally *sum)
{
    g_autoptr(GList) unchecked =
        g_list_sort(g_hash_table_get_keys(sum->unchecked), (GCompareFunc)g_strcmp0);
    printf("%-14s %4u %10.0f%% %6u %8.3g %8.3g %7.0f %6.0f ", workload, sum->rows,
           100.0 * sum->rows_with_values / sum->rows, sum->failures, sum->largest,
           sqrt(sum->squares / MAX(sum->deviations, 1)), sum->seconds, sum->oracle_seconds);
    for (const GList *name = unchecked; name; name = name->next)
        printf(" %s", (const char *)name->data);
    printf("\n");
}

static const char *variable(const char *name, const char *fallback)
{
    return g_getenv(name) ? g_getenv(name) : fallback;
}

static unsigned whole_number(const char *name, const char *text)
{
    guint64 value = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &value, NULL))
        fail_msg("%s is '%s'. Give a whole number, or for the draws a range such as 0..29", name,
                 g_getenv(name));
    return (unsigned)value;
}

static size_t workload_index(const char *name)
{
    for (size_t w = 0; w < WORKLOADS; w++)
        if (g_str_equal(systems[w].workload, name))
            return w;
    fail_msg("'%s' is not a workload that can be simulated", name);
    return 0;
}

static void test_every_simulation_is_drawn(G_GNUC_UNUSED void **state)
{
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++)
        if ((*workload)->simulation)
            workload_index((*workload)->name);
}

static void test_minimal_configs(G_GNUC_UNUSED void **state)
{
    const uint32_t seed = whole_number("MINIMAL_SEED", variable("MINIMAL_SEED", "1"));
    g_auto(GStrv) range = g_strsplit(variable("MINIMAL_DRAWS", ""), "..", 2);
    const unsigned first = *range ? whole_number("MINIMAL_DRAWS", range[0]) : 0;
    const unsigned last =
        *range ? whole_number("MINIMAL_DRAWS", range[1] ? range[1] : range[0]) : DRAWS - 1;
    g_auto(GStrv) named = g_strsplit(variable("MINIMAL_WORKLOADS", ""), ",", 0);
    for (char **name = named; *name; name++)
        workload_index(*name);

    tally sums[WORKLOADS] = {0};
    for (size_t w = 0; w < WORKLOADS; w++)
        sums[w].unchecked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned number = first; number <= last; number++) {
        const draw drawn = draw_config(seed, number);
        if (!*named || g_strv_contains((const char *const *)named, drawn.system->workload))
            run_draw(&drawn, &sums[workload_index(drawn.system->workload)]);
    }

    printf("%41s%s\n", "", "deviation / error    seconds of");
    printf("workload       rows with values failed  largest      RMS program oracle  unchecked\n");
    tally all = {0};
    for (size_t w = 0; w < WORKLOADS; w++) {
        if (sums[w].rows)
            print_tally(systems[w].workload, &sums[w]);
        g_hash_table_unref(sums[w].unchecked);
        all.rows += sums[w].rows;
        all.rows_with_values += sums[w].rows_with_values;
        all.failures += sums[w].failures;
    }
    fflush(stdout);
    if (!all.rows || all.failures || all.rows_with_values < LEAST_SHARE * all.rows)
        fail_msg("of %u draws, %u failed, and %u have values", all.rows, all.failures,
                 all.rows_with_values);
}

int main(void)
{
    program = mb_absolute_path(variable("MUCA_BENCH", "muca-bench"), NULL);
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_simulation_is_drawn),
        cmocka_unit_test(test_minimal_configs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
