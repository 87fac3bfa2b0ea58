/* Compares the results of an Ising simulation with the exact ones. */
#include "physics/density_of_states/density.h"
#include "physics/exact/exact.h"

#include <math.h>

enum { SIGMA_LIMIT = 4 };

/* A merged run's energies come from files, which may be another lattice's. */
static size_t bin_at(const mb_exact_dos *exact, double energy)
{
    const double last = (double)(exact->bins - 1);
    return (size_t)CLAMP(energy / 4 + last / 2, 0, last);
}

/* What the exact ln g loses by being normalised over the window alone. */
static double window_excess(const mb_exact_dos *exact, const mb_result_table *dos)
{
    mpz_t sum;
    mpz_init(sum);
    for (size_t i = 0; i < mb_result_table_rows(dos); i++)
        mpz_add(sum, sum, exact->g[bin_at(exact, mb_result_table_row(dos, i)[0])]);
    double excess = mb_ln_of(sum);
    mpz_clear(sum);
    return excess;
}

static void compare_density(const mb_exact_dos *exact, const mb_result_table *dos,
                            mb_findings *findings)
{
    bool window = mb_is(findings->summary, "normalisation", "window");
    double excess = window ? window_excess(exact, dos) : 0;
    mb_result_table *series = mb_findings_add_table(findings, "exact_dos", "E,ln_g");
    double squares = 0;
    double sigmas = 0;
    for (size_t i = 0; i < mb_result_table_rows(dos); i++) {
        const double *row = mb_result_table_row(dos, i);
        double ln_g = mb_ln_of(exact->g[bin_at(exact, row[0])]) - excess;
        mb_result_table_add(series, (double[]){row[0], ln_g});
        squares += pow(row[1] - ln_g, 2);
        sigmas += row[2] == 0 ? 0 : pow((row[1] - ln_g) / row[2], 2);
    }
    mb_findings_note(findings, "rms_deviation", sqrt(squares / (double)mb_result_table_rows(dos)));
    double sigma = sqrt(sigmas / (double)mb_result_table_rows(dos));
    mb_findings_note(findings, "rms_sigma", sigma);
    if (!(sigma > SIGMA_LIMIT))
        return;
    mb_density_withhold(findings, "off the exact result");
    mb_fail(&findings->failure,
            "ln g is off the exact result by %.1f times its error, so there are no "
            "results" MB_REMEDY "%s",
            sigma, findings->bias_remedy);
}

void mb_exact_compare(size_t L, const mb_exact_dos *exact, mb_findings *findings)
{
    if (exact)
        compare_density(exact, mb_findings_find(findings, "dos"), findings);
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
    mb_result_table *series = mb_findings_add_table(
        findings, "exact_thermo", "beta,energy,specific_heat,free_energy,entropy");
    for (size_t i = 0; i < mb_result_table_rows(thermo); i++) {
        double beta = mb_result_table_row(thermo, i)[0];
        mb_thermo value = mb_kaufman(L, beta);
        mb_result_table_add(series, (double[]){beta, value.energy, value.specific_heat,
                                               value.free_energy, value.entropy});
    }
}
