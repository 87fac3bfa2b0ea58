/* A method that bench/ has never heard of gets its own text, rows and figures into the report. */
#include "bench/registry/workloads.h"
#include "bench/report/pages/simulation_report.h"
#include "tests/support/home.h"
#include "tests/support/testing.h"

#include <string.h>

static const mb_summary_row rows[] = {
    {"descendants", .label = "living descendants"},
    {"never_found", .label = "not in the record"},
    {"age", "age of the families", 2, "still_growing"},
    {.key = "fits"},
    {0},
};

static const mb_method_figure figures[] = {
    {"families", "lineage", "generation", .y = "alive", .x_label = "generation",
     .y_label = "families alive", .caption = "Families that live on.", .other_if = "extinct",
     .other_caption = "Families that died out."},
    {"unwritten", "absent", "generation", .y = "alive", .caption = "Without a table."},
    {0},
};

static char *paragraph(const json_t *record, const json_t *problem, const json_t *results)
{
    return g_strdup_printf("Version %s bred %.0f walkers by %s.", mb_text(record, "version"),
                           mb_real(problem, "walkers"), mb_text(results, "rule"));
}

static const mb_method_report breeding = {"breeding", "lineage.csv absent.csv", rows, figures,
                                          .paragraph = paragraph};
static const mb_method_report waiting = {
    "multicanonical", "thermo.csv", &rows[G_N_ELEMENTS(rows) - 1],
    &figures[G_N_ELEMENTS(figures) - 1], .paragraph = paragraph};

static const mb_simulation simulations[] = {
    {&(mb_method){.report = &waiting}, .settings = NULL},
    {&(mb_method){.report = &breeding}, .settings = NULL},
};

/* These two take the place of the program's registry. */
const mb_workload *const mb_workloads[] = {
    &(mb_workload){.name = "floor"},
    &(mb_workload){.name = "stones", .simulation = &simulations[0]},
    &(mb_workload){.name = "rabbits", .simulation = &simulations[1]},
    NULL,
};

const mb_workload *mb_workload_named(const char *name)
{
    const mb_workload *const *workload = mb_workloads;
    while (*workload && !g_str_equal((*workload)->name, name))
        workload++;
    return *workload;
}

static void write_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void assert_file_has(const char *folder, const char *name, const char *part, bool has)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    if (has)
        assert_contains(text, part);
    else
        assert_null(strstr(text, part));
}

/* The folder of a made-up run. JSON is given with single quotes. */
static char *recorded(const char *workload, const char *members, const char *more_results)
{
    char *folder = g_mkdtemp(g_strdup("run-XXXXXX"));
    g_autofree char *record = g_strdup_printf(
        "{'format': 1, 'version': '9', 'workload': '%s', 'problem': {'walkers': 12}, "
        "%s 'results': {%s 'rule': '<b>%%s', 'descendants': 1234567, "
        "'age': 3.14, 'fits': {'growth_rate': {'value': 1.2345, 'error': 0.0067}}}}",
        workload, members, more_results);
    write_file(folder, "simulation.json", g_strdelimit(record, "'", '"'));
    write_file(folder, "lineage.csv", "generation,alive,alive_error\n0,12,0\n1,7,2\n");
    write_file(folder, "exact_lineage.csv", "generation,alive\n0,12\n1,8\n");
    return folder;
}

static char *reported(const char *workload, const char *members, const char *more_results)
{
    char *folder = recorded(workload, members, more_results);
    mb_error error = {0};
    assert_ok(mb_simulation_report(folder, folder, 0, 0, &error), error);
    return folder;
}

static void text_rows_and_figures_reach_the_report(G_GNUC_UNUSED void **state)
{
    g_autofree char *run = reported("rabbits", "", "");
    assert_file_has(run, "report.html", "Version 9 bred 12 walkers by &lt;b&gt;%s.", true);
    assert_file_has(run, "tables/summary.csv", "quantity,value\ngrowth rate,1.2345(67)\n", true);
    assert_file_has(run, "tables/summary.csv",
                    "living descendants,1234567\nage of the families,3.1\n", true);
    assert_file_has(run, "report.html", "Families that live on.", true);
    assert_file_has(run, "report.html", "Without a table.", false);
    assert_file_has(run, "figures/families.gp", "families alive", true);
    assert_file_has(run, "figures/families.csv", "0,12,0,12\n1,7,2,8\n", true);
}

static void results_choose_labels_and_captions(G_GNUC_UNUSED void **state)
{
    g_autofree char *run = reported("rabbits", "", "'still_growing': true, 'extinct': 5,");
    assert_file_has(run, "tables/summary.csv", "age of the families, at least", true);
    assert_file_has(run, "report.html", "Families that died out.", true);
}

/* The library lets a user's model have any name. */
static void the_record_names_its_method(G_GNUC_UNUSED void **state)
{
    for (const char **name = (const char *[]){"hares", "floor", "stones", NULL}; *name; name++) {
        g_autofree char *run = reported(*name, "'method': 'breeding',", "");
        assert_file_has(run, "report.html", "living descendants", true);
    }
    g_autofree char *newer = recorded("rabbits", "'method': 'cloning',", "");
    mb_error error = {0};
    assert_false(mb_simulation_report(newer, newer, 0, 0, &error));
    assert_contains(error.text, "simulation.json: method: this program does not know 'cloning'");
}

static void an_older_record_of_the_library_is_multicanonical(G_GNUC_UNUSED void **state)
{
    for (const char **name = (const char *[]){"hares", "floor", "rabbits", NULL}; *name; name++) {
        g_autofree char *run = reported(*name, "'simulation': {'method': 'transitions'},", "");
        assert_file_has(run, "report.html", "Version 9", true);
        assert_file_has(run, "report.html", "living descendants", false);
    }
}

int main(void)
{
    mb_test_private_home();
    g_setenv("PATH", "/nonexistent", TRUE); /* without gnuplot, which takes long */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_rows_and_figures_reach_the_report),
        cmocka_unit_test(results_choose_labels_and_captions),
        cmocka_unit_test(the_record_names_its_method),
        cmocka_unit_test(an_older_record_of_the_library_is_multicanonical),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
