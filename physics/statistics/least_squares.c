#include "physics/statistics/least_squares.h"

#include <math.h>

bool mb_cholesky(double *matrix, size_t n)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            double rest = matrix[i * n + j];
            for (size_t k = 0; k < j; k++)
                rest -= matrix[i * n + k] * matrix[j * n + k];
            if (i == j && !(rest > 1e-13 * matrix[i * n + i]))
                return false;
            matrix[i * n + j] = i == j ? sqrt(rest) : rest / matrix[j * n + j];
        }
    return true;
}

void mb_cholesky_solve(const double *factor, size_t n, double *b)
{
    for (size_t i = 0; i < n; i++) {
        for (size_t k = 0; k < i; k++)
            b[i] -= factor[i * n + k] * b[k];
        b[i] /= factor[i * n + i];
    }
    for (size_t i = n; i-- > 0;) {
        b[i] /= factor[i * n + i];
        for (size_t k = 0; k < i; k++)
            b[k] -= factor[i * n + k] * b[i];
    }
}

double mb_fitted(const mb_linear_fit *fit, const mb_datum *datum)
{
    double y = 0;
    for (size_t p = 0; p < MB_MOST_PARAMETERS; p++)
        y += fit->parameter[p].value * datum->basis[p];
    return y;
}

static double weight_of(const mb_datum *datum)
{
    return pow(mb_propagated_error(&datum->y), -2);
}

mb_linear_fit mb_least_squares(const mb_datum *data, size_t count, size_t parameters)
{
    double normal[MB_MOST_PARAMETERS * MB_MOST_PARAMETERS] = {0};
    for (const mb_datum *datum = data; datum < data + count; datum++)
        for (size_t p = 0; p < parameters; p++)
            for (size_t q = 0; q < parameters; q++)
                normal[p * parameters + q] += weight_of(datum) * datum->basis[p] * datum->basis[q];
    if (count < parameters || !mb_cholesky(normal, parameters))
        return (mb_linear_fit){{{.value = NAN}, {.value = NAN}, {.value = NAN}}, NAN};
    mb_linear_fit fit = {.chi2 = 0};
    for (const mb_datum *datum = data; datum < data + count; datum++) {
        double influence[MB_MOST_PARAMETERS] = {0};
        for (size_t p = 0; p < parameters; p++)
            influence[p] = weight_of(datum) * datum->basis[p];
        mb_cholesky_solve(normal, parameters, influence);
        for (size_t p = 0; p < parameters; p++)
            fit.parameter[p] = mb_combined(1, &fit.parameter[p], influence[p], &datum->y);
    }
    for (const mb_datum *datum = data; count > parameters && datum < data + count; datum++)
        fit.chi2 += weight_of(datum) * pow(datum->y.value - mb_fitted(&fit, datum), 2);
    return fit;
}
