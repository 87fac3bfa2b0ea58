/* The `exact` command, which prints exact results for the 2D Ising model. */
#include "bench/cli/command.h"
#include "bench/folders/output.h"
#include "physics/exact/ising_cache.h"

#include <stdio.h>

enum { MAX_THERMO_L = 1000000, MAX_BETA = 100 };

static gboolean logarithm;
static char **betas;

static const GOptionEntry options[] = {
    {"ln", 0, 0, G_OPTION_ARG_NONE, &logarithm, "Print ln g instead of g", NULL},
    {"beta", 0, 0, G_OPTION_ARG_STRING_ARRAY, &betas,
     "Print Kaufman's thermodynamics at this inverse temperature instead; may be repeated", "BETA"},
    {0},
};

static bool print_thermodynamics(size_t L, char **words, mb_error *error)
{
    g_autoptr(GString) rows = g_string_new("# beta energy specific_heat free_energy entropy\n");
    for (char **word = words; *word; word++) {
        char *end = NULL;
        double beta = g_ascii_strtod(*word, &end);
        if (end == *word || *end || !(beta >= 0 && beta <= MAX_BETA))
            return mb_refuse(error, "--beta: '%s' is not a number from 0 to %d, such as 0.44",
                             *word, MAX_BETA);
        mb_thermo exact = mb_kaufman(L, beta);
        g_string_append_printf(rows, "%.12g %.12g %.12g %.12g %.12g\n", beta, exact.energy,
                               exact.specific_heat, exact.free_energy, exact.entropy);
    }
    fputs(rows->str, stdout);
    return true;
}

static bool print_density(size_t L, mb_error *error)
{
    g_autoptr(mb_exact_dos) dos = mb_exact_cached(L, mb_standard_error, error);
    if (!dos)
        return false;
    g_autofree char *rows = logarithm ? NULL : mb_exact_rows(dos);
    if (rows)
        fputs(rows, stdout);
    for (size_t bin = 0; logarithm && bin < dos->bins; bin++)
        if (mpz_sgn(dos->g[bin]) != 0)
            printf("%ld %.15g\n", 4 * (long)bin - 2 * (long)(L * L), mb_ln_of(dos->g[bin]));
    return true;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    g_auto(GStrv) words = g_steal_pointer(&betas);
    guint64 L = 0;
    if (!g_ascii_string_to_unsigned(arguments->words[0], 10, MB_EXACT_MIN_L,
                                    words ? MAX_THERMO_L : MB_EXACT_MAX_L, &L, NULL))
        return mb_refuse(
            error, "L is '%s', but must be a whole number from %d to %d, or to %d with --beta",
            arguments->words[0], MB_EXACT_MIN_L, MB_EXACT_MAX_L, MAX_THERMO_L);
    if (words && logarithm)
        return mb_refuse(error,
                         "--ln and --beta ask for different tables" MB_REMEDY "Give one of them");
    return words ? print_thermodynamics(L, words, error) : print_density(L, error);
}

const mb_command mb_command_exact = {
    .name = "exact",
    .usage = "L",
    .summary = "Print the exact density of states of the L x L Ising model, as rows 'E g'",
    .options = options,
    .min_words = 1,
    .max_words = 1,
    .unused_options = MB_OUT | MB_DEVICE | MB_SET,
    .run = run,
};
