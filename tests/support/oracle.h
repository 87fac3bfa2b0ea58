/* The right values of the columns of thermo.csv on small lattices. They share no code with the
 * simulations' chains or their analysis, and hold from β = 10⁻⁶ to 100. */
#ifndef MB_SUPPORT_ORACLE_H
#define MB_SUPPORT_ORACLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *column;
    double value;
    double error;    /* the standard error of a sampler, or a bound on the rest of a series */
    double rounding; /* a bound on the error of the arithmetic */
} mb_known;

typedef struct {
    size_t count;
    mb_known known[12];
} mb_oracle;

/* Of two values for one column, this keeps the one with the smaller error. */
void mb_oracle_add(mb_oracle *oracle, mb_known known);

/* NULL if the oracle does not know the column. */
const mb_known *mb_oracle_find(const mb_oracle *oracle, const char *column);

/* The number of states of an Ising or Potts lattice, by its unlike bonds and by the sites that are
 * in the commonest state. Where the latter is not known, it is 0. */
typedef struct {
    unsigned q, sites, bonds;
    unsigned gap; /* the energy of an unlike bond above a like one: 2 for Ising, 1 for Potts */
    long double states[];
} mb_census;

/* Each census is released with g_free. This one is empty. */
mb_census *mb_census_new(unsigned q, unsigned sites, unsigned bonds, unsigned gap);

static inline size_t mb_census_index(const mb_census *census, unsigned unlike, unsigned commonest)
{
    return (size_t)unlike * (census->sites + 1) + commonest;
}

/* The L × L Ising lattice by a transfer matrix, for L from 3 to 8. */
mb_census *mb_census_ising(unsigned L);

/* The same for any even L from Beale's solution, which does not give the magnetisation. */
mb_census *mb_census_beale(unsigned L);

/* The 4 × 4 × 4 Ising lattice, which takes some seconds. */
mb_census *mb_census_cube(void);

/* The L × L Potts lattice, for L = 3 or 4 and any q. */
mb_census *mb_census_potts(unsigned L, unsigned q);

mb_oracle mb_oracle_of_census(const mb_census *census, double beta);

/* The 4 × 4 ±J spin glass, averaged over all 2³² samples of the bonds. */
mb_oracle mb_oracle_of_glass(double beta);

/* Unit vectors of 1, 2 or 3 components, which are the Ising, XY and Heisenberg models. */
typedef struct {
    unsigned components, dimensions, L;
} mb_vector_model;

/* By heat-bath sweeps, each followed by one of Wolff's cluster flips, in double precision. */
mb_oracle mb_oracle_by_sampling(mb_vector_model model, double beta, size_t sweeps, uint32_t seed);

/* Add the leading terms of the high-temperature series, for a square lattice with L ≥ 4. Above
 * β = 0.1 it adds nothing. */
void mb_oracle_add_series(mb_oracle *oracle, unsigned components, double beta);

#endif
