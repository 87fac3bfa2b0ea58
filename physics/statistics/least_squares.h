/* Weighted linear fits, and the solver that they need. */
#ifndef MB_STATISTICS_LEAST_SQUARES_H
#define MB_STATISTICS_LEAST_SQUARES_H

#include "physics/statistics/propagated.h"

#include <stdbool.h>

/* Replace the lower triangle of a symmetric n × n matrix by its Cholesky factor. False unless it is
 * positive definite. */
bool mb_cholesky(double *matrix, size_t n);

/* Replace b by the solution of A x = b. */
void mb_cholesky_solve(const double *factor, size_t n, double *b);

enum { MB_MOST_PARAMETERS = 3 };

/* The model is y = Σ parameter · basis. */
typedef struct {
    mb_propagated y;
    double basis[MB_MOST_PARAMETERS];
} mb_datum;

typedef struct {
    mb_propagated parameter[MB_MOST_PARAMETERS];
    double chi2; /* NaN, as the parameters are, if the data does not fix them */
} mb_linear_fit;

/* Each datum is weighted by its own error alone. The parameters' errors allow for correlations. */
mb_linear_fit mb_least_squares(const mb_datum *data, size_t count, size_t parameters);

double mb_fitted(const mb_linear_fit *fit, const mb_datum *datum);

#endif
