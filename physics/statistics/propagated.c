#include "physics/statistics/propagated.h"

#include <math.h>

double mb_propagated_error(const mb_propagated *x)
{
    double squares = 0;
    for (size_t k = 0; k < MB_MAX_GROUPS; k++)
        squares += x->shift[k] * x->shift[k];
    return isnan(x->value) ? NAN : sqrt(squares);
}

mb_propagated mb_combined(double a, const mb_propagated *x, double b, const mb_propagated *y)
{
    mb_propagated sum = {.value = a * x->value + b * y->value};
    for (size_t k = 0; k < MB_MAX_GROUPS; k++)
        sum.shift[k] = a * x->shift[k] + b * y->shift[k];
    return sum;
}

mb_propagated mb_function_of(const mb_propagated *x, double value, double derivative)
{
    mb_propagated result = mb_combined(derivative, x, 0, x);
    result.value = value;
    return result;
}

mb_propagated mb_independent(double value, double error, size_t place)
{
    mb_propagated x = {.value = value};
    x.shift[place % MB_MAX_GROUPS] = error;
    return x;
}

double mb_significance(const mb_propagated *x)
{
    return x->value / mb_propagated_error(x);
}
