/* Starting weights from tables: their forms, and whether they hold ln W, ln g or counts. */
#include "engine/base/text.h"
#include "physics/density_of_states/weights_file.h"
#include "physics/exact/ising_cache.h"
#include "tests/support/enumeration.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { BINS = 17 };

/* The 4 × 4 Ising model. */
static double g[BINS];
static bool reachable[BINS];
static const mb_spectrum spectrum = {BINS, 2, -32, 4, 16, reachable};
static mb_error error;

static double count(int bin)
{
    return g[bin];
}

static double ln_g(int bin)
{
    return log(g[bin]);
}

static double ln_w(int bin)
{
    return 3 - ln_g(bin);
}

static double probability(int bin)
{
    return g[bin] / 65536;
}

static void replace_all(GString *text, const char *phrase, const char *wording)
{
    g_auto(GStrv) parts = g_strsplit(text->str, phrase, -1);
    g_autofree char *joined = g_strjoinv(wording, parts);
    g_string_assign(text, joined);
}

/* In `row`, <E> and <v> stand for the energy and the value, <,> for that with a decimal comma, and
 * <n> for the row's number. */
static char *table(const char *head, const char *row, double (*value)(int), int from, int to)
{
    GString *text = g_string_new(head);
    for (int bin = from, rows = 0; bin < to; bin++) {
        if (!reachable[bin])
            continue;
        g_autofree char *index = g_strdup_printf("%d", ++rows);
        g_autofree char *energy = g_strdup_printf("%d", 4 * bin - 32);
        g_autofree char *number = g_strdup_printf("%.12g", value(bin));
        g_string_append(text, row);
        replace_all(text, "<n>", index);
        replace_all(text, "<E>", energy);
        replace_all(text, "<v>", number);
        replace_all(text, "<,>", g_strdelimit(number, ".", ','));
    }
    return g_string_free(text, FALSE);
}

/* They must be `factor` × the flat-histogram weights, but for a constant. */
static void assert_weights(const mb_spectrum *window, const char *text, double factor)
{
    double weights[BINS] = {0};
    if (!mb_weights_parse(window, text, weights, &error))
        fail_msg("%s, in:\n%s", error.text, text);
    const int first = (int)mb_first_open(window);
    for (int bin = first; bin < BINS; bin++)
        if (window->open[bin] &&
            !(fabs(weights[bin] - weights[first] + factor * (ln_g(bin) - ln_g(first))) < 1e-9))
            fail_msg("bin %d is wrong, in:\n%s", bin, text);
}

static void assert_refused(const mb_spectrum *window, const char *text, const char *cause)
{
    double weights[BINS] = {0};
    assert_false(mb_weights_parse(window, text, weights, &error));
    assert_contains(error.text, cause);
    assert_memory_equal(weights, (double[BINS]){0}, sizeof weights);
}

static void every_form_gives_the_same_weights(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *head, *row;
        double (*value)(int);
    } forms[] = {
        {"E,ln_w\n", "<E>,<v>\n", ln_w},
        {"E, ln_w\n", "<E>, <v>\n,\n", ln_w},
        {"E,ln_g,error\n", "<E>,<v>,\n", ln_g},
        {"E,ln_g\n", "<E> <v> 7\n", ln_g},
        {"\"Energy\"\t\"LOG_G\"\n", "\"<E>\"\t\"<v>\"\n", ln_g},
        {"sep=;\n8 x 8 Ising model\nL;4\n\nenergy;logdos;\nJ;-;\n", "<E>;<,>;\n", ln_g},
        {"E,ln(W)\n", "<E>,\"<,>\"\nE,ln(W)\n", ln_w},
        {"note,ln g(E),Energy (J)\n", "run 1,<v>,<E>\n", ln_g},
        {"# ln g   E\n", "  <v>   <E>  # a note\n", ln_g},
        {"iteration|E|ln_w|count\n", "0|<E>|<v>|9\n", ln_w},
        {"E count\n", "<E> <v>\n", count},
        {"E,g\n", "<E>,<v>\n", probability},
        {"E,g\n", "<E>,<v>\n", count},
        {"E,g\n", "<E>,<v>\n", ln_g},
        {"E,S,count\n", "<E>,<v>,1000\n", ln_g},
        {"E,counts,dos\n", "<E>,1000,<v>\n", ln_g},
        {"E,weight,count\n", "<E>,<v>,1000\n", ln_w},
        {"\"E\" \"ln_g\"\n", "\"<n>\" <E> <v>\n", ln_g},
        {"E,dos\n", "<E>,<v>\n", count},
        {"E,dos\n", "<E>,<v>\n", ln_g},
        {"E,weight\n", "<E>,<v>\n", ln_w},
        {"# ln g against the energy\n", "<E> <v>\n", ln_g},
        {"", "<E> <v> 1000\n", ln_w},
        {"", "<E> <v> 1000\n", ln_g},
        {"", "<E>\t<,>\n", ln_g},
        {"", "<E> <v>\n", count},
        {"", "<E> <v>e400\n", count},
        {"", "<E> <v>\n", probability},
        {"-28 0\n28 0\n", "<E> <v>\n", count},
        {"-28 -inf\n28 nan\n", "<E> <v>\n", ln_g},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text = table(forms[i].head, forms[i].row, forms[i].value, 0, BINS);
        assert_weights(&spectrum, text, 1);
    }
}

static void counts_may_exceed_a_double(G_GNUC_UNUSED void **state)
{
    enum { L = 34, SITES = L * L };
    g_autoptr(mb_exact_dos) dos = mb_beale(L);
    g_autofree char *text = mb_exact_rows(dos);
    bool open[SITES + 1];
    for (size_t bin = 0; bin <= SITES; bin++)
        open[bin] = mpz_sgn(dos->g[bin]) != 0;
    double weights[SITES + 1];
    const mb_spectrum large = {SITES + 1, 2, -2 * SITES, 4, SITES, open};
    assert_ok(mb_weights_parse(&large, text, weights, &error), error);
    assert_true(weights[SITES / 2] < -710);
    for (size_t bin = 0; bin <= SITES; bin++)
        assert_true(!open[bin] || fabs(weights[bin] + mb_ln_of(dos->g[bin])) < 1e-10);
}

/* Only from the ground state does a slope distinguish ln g from ln W. */
static void a_slope_alone_is_ambiguous(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *header;
        double (*value)(int);
    } remedies[] = {{"E ln_w\n", ln_w}, {"E ln_g\n", ln_g}, {"E count\n", count}};
    bool open[BINS] = {[2] = 1, 1, 1, 1, 1, 1};
    const mb_spectrum window = {BINS, 2, -32, 4, 16, open};
    for (size_t i = 0; i < G_N_ELEMENTS(remedies); i++) {
        g_autofree char *from_ground = table("", "<E> <v>\n", remedies[i].value, 0, 8);
        assert_weights(&window, from_ground, 1);
        g_autofree char *part = table("", "<E>,<v>,5\n", remedies[i].value, 2, 8);
        assert_refused(&window, part, "1: these values are ambiguous");
        g_autofree char *header = g_strchomp(g_strdup(remedies[i].header));
        assert_contains(error.text, header);
        g_autofree char *mended = g_strconcat(remedies[i].header, part, NULL);
        assert_weights(&window, mended, 1);
    }
}

static double half_ln_w(int bin)
{
    return ln_w(bin) / 2;
}

static void the_last_whole_iteration_counts(G_GNUC_UNUSED void **state)
{
    g_autofree char *first = table("#NITER = 0 dk=1\n", "<E> <v> 17\n", half_ln_w, 0, BINS);
    g_autofree char *second = table("#NITER = 1 dk=1\n", "<E> <v> 17\n", ln_w, 0, BINS);
    g_autoptr(GString) text = g_string_append(g_string_new(first), second);
    const size_t whole = text->len - strlen("7\n");
    for (; text->len >= strlen(first); g_string_truncate(text, text->len - 1))
        assert_weights(&spectrum, text->str, text->len >= whole ? 1 : 0.5);
}

static void bad_weights_are_refused_by_line(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"", "1: expected an energy and a value"},
        {"E,ln_w\n0,1\n", "2: the file ends without a weight for the energy -32"},
        {"E,ln_w\n-32,1\n-36,1\n", "3: this lattice has no energy -36"},
        {"-30 1\n", "1: this lattice has no energy -30"},
        {"0 1\n\n0 2\n", "3: the energy 0 is given twice"},
        {"0 nan\n", "1: 'nan' is not a number"},
        {"0,,1\n", "1: the value is missing"},
        {"0\t1\t7\n4\t\t7\n", "2: this row has 2 cells, and the first has 3"},
        {"E,ln_w\n#N/A,1\n", "2: '#N/A' is not a number"},
        {"E,ln_w\n0,1,5\n", "2: this row has 3 cells"},
        {"E;ln_w\n0;1,500\n", "2: '1,500' is ambiguous"},
        {"E;count\n-32;2\n0;20.524\n", "3: '20.524' is ambiguous"},
        {"0;1,5\n4;1.5\n", "2: decimal points and decimal commas are mixed"},
        {"\nE,log10_g\n0,1\n", "2: the header has 'log10_g'"},
        {"E,-ln_g\n0,1\n", "1: the header has '-ln_g'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(&spectrum, cases[i][0], cases[i][1]);
    g_autofree char *counts = table("E,ln_g\n", "<E> <v>\n", count, 0, BINS);
    assert_refused(&spectrum, counts, "6: ln g is too large at the energy -12");
    g_autofree char *logarithms = table("E,count\n", "<E> <v>\n", ln_w, 0, BINS);
    assert_refused(&spectrum, logarithms, "If the values are logarithms");
    g_autofree char *histogram = table("E,count\n", "<E>,1000\n", count, 0, BINS);
    assert_refused(&spectrum, histogram, "2: these counts do not rise");
}

static void mangled_weights_are_finite_or_refused(G_GNUC_UNUSED void **state)
{
    static const char letters[] = "0123456789-+.,;e \t\"\n#Einfa";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int accepted = 0;
    for (int trial = 0; trial < 3000; trial++) {
        g_autofree char *text = table(trial % 2 ? "E,ln_w\n" : "", "<E>,<v>\n", ln_w, 0, BINS);
        for (int edit = 0; edit <= trial % 3; edit++)
            text[g_rand_int(random) % strlen(text)] =
                letters[g_rand_int(random) % (sizeof letters - 1)];
        double weights[BINS] = {0};
        bool ok = mb_weights_parse(&spectrum, text, weights, &error);
        assert_true(ok || (error.fault == MB_BAD_INPUT && g_ascii_isdigit(error.text[0])));
        for (int bin = 0; bin < BINS; bin++)
            assert_true(ok ? isfinite(weights[bin]) : weights[bin] == 0);
        accepted += ok;
    }
    assert_in_range(accepted, 100, 2900);
}

int main(void)
{
    for (uint32_t spins = 0; spins < 1 << 16; spins++)
        g[mb_test_broken_bonds(spins, 4) / 2]++;
    for (int bin = 0; bin < BINS; bin++)
        reachable[bin] = g[bin] > 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_weights),
        cmocka_unit_test(counts_may_exceed_a_double),
        cmocka_unit_test(a_slope_alone_is_ambiguous),
        cmocka_unit_test(the_last_whole_iteration_counts),
        cmocka_unit_test(bad_weights_are_refused_by_line),
        cmocka_unit_test(mangled_weights_are_finite_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
