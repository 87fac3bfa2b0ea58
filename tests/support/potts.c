#include "tests/support/potts.h"

#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

enum { MOST_SITES = 16 };

/* The unlike bonds between a site and those before it. */
static unsigned unlike_so_far(const unsigned *spin, size_t L, size_t site)
{
    size_t x = site % L;
    size_t y = site / L;
    return (x > 0 && spin[site] != spin[site - 1]) + (x == L - 1 && spin[site] != spin[y * L]) +
           (y > 0 && spin[site] != spin[site - L]) + (y == L - 1 && spin[site] != spin[x]);
}

/* States are named in the order of their first use, so a lattice with k of them stands for
 * q (q − 1) … (q − k + 1). */
double *mb_test_potts_states(size_t L, unsigned q)
{
    const size_t sites = L * L;
    assert_in_range(sites, 9, MOST_SITES);
    double *states = g_new0(double, 2 * sites + 1);
    double namings[MOST_SITES + 1] = {1};
    for (unsigned k = 1; k <= MOST_SITES; k++)
        namings[k] = namings[k - 1] * ((double)q - k + 1);
    unsigned spin[MOST_SITES] = {0};
    unsigned used[MOST_SITES] = {1};
    unsigned unlike[MOST_SITES] = {0};
    for (size_t changed = 1; changed > 0;) {
        for (size_t site = changed; site < sites; site++) {
            used[site] = MAX(used[site - 1], spin[site] + 1);
            unlike[site] = unlike[site - 1] + unlike_so_far(spin, L, site);
        }
        states[unlike[sites - 1]] += namings[used[sites - 1]];
        for (changed = sites - 1; changed > 0 && ++spin[changed] > MIN(used[changed - 1], q - 1);)
            spin[changed--] = 0;
    }
    return states;
}

mb_findings *mb_test_potts(const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(&mb_muca_potts2d, problem, settings);
    mb_findings *findings = mb_test_finish(run);
    assert_ok(!findings->failure.fault, findings->failure);
    return findings;
}

void mb_test_potts_compare(const double *states, size_t L, mb_findings *findings)
{
    const mb_result_table *dos = mb_findings_find(findings, "dos");
    mb_result_table *exact = mb_findings_add_table(findings, "exact_dos", "E,ln_g");
    for (size_t row = 0; row < mb_result_table_rows(dos); row++) {
        double energy = mb_result_table_row(dos, row)[0];
        mb_result_table_add(
            exact, (double[]){energy, log(states[(size_t)(energy + 2.0 * (double)(L * L))])});
    }
}

const double *mb_test_coexistence(const mb_findings *findings, const char *quantity)
{
    return mb_test_cell(findings, "coexistence", 0, quantity);
}
