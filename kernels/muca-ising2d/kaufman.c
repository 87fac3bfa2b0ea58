/* Kaufman's partition function, in the variable x = exp(−2β), where it is regular from β = 0 to ∞.
 * Each quantity carries its first two derivatives in β, so nothing is differenced. */
#include "kernels/muca-ising2d/exact.h"

#include <math.h>

typedef struct {
    double value, first, second;
} jet;

static const jet one = {1, 0, 0};

/* a + factor · b */
static jet add(jet a, double factor, jet b)
{
    return (jet){a.value + factor * b.value, a.first + factor * b.first,
                 a.second + factor * b.second};
}

static jet multiply(jet a, jet b)
{
    return (jet){a.value * b.value, a.first * b.value + a.value * b.first,
                 a.second * b.value + 2 * a.first * b.first + a.value * b.second};
}

/* The chain rule, given a function's value and derivatives at a.value. */
static jet chain(jet a, double value, double first, double second)
{
    return (jet){value, first * a.first, second * a.first * a.first + first * a.second};
}

static jet power(jet a, double n)
{
    return chain(a, pow(a.value, n), n * pow(a.value, n - 1), n * (n - 1) * pow(a.value, n - 2));
}

static jet logarithm(jet a)
{
    return chain(a, log(a.value), 1 / a.value, -1 / (a.value * a.value));
}

static jet exponential(jet a)
{
    double value = exp(a.value);
    return chain(a, value, value, value);
}

/* The two products over the modes of one parity are exp(scale) · c and exp(scale) · s. */
typedef struct {
    jet scale, c, s;
} sector;

/* Multiply c by aᴸ + bᴸ, and s by aᴸ − bᴸ. */
static void include(sector *products, jet a, jet b, double L)
{
    bool swap = b.value > a.value;
    jet large = swap ? b : a;
    jet ratio = power(multiply(swap ? a : b, power(large, -1)), L);
    products->scale = add(products->scale, L, logarithm(large));
    products->c = multiply(products->c, add(one, 1, ratio));
    products->s = multiply(products->s, swap ? add(ratio, -1, one) : add(one, -1, ratio));
}

static jet ln_partition_function(size_t L, double beta)
{
    double n = (double)L;
    jet x = exponential((jet){-2 * beta, -2, 0});
    jet square = multiply(x, x);
    jet b = multiply(x, add(one, -1, square));
    sector sectors[2] = {{.c = one, .s = one}, {.c = one, .s = one}};
    include(&sectors[0], add(one, -1, x), multiply(x, add(one, 1, x)), n);
    include(&sectors[L % 2], add(one, 1, x), multiply(x, add(one, -1, x)), n);
    for (size_t k = 1; k < L; k++) {
        jet alpha = add(power(add(one, 1, square), 2), -2 * cos(M_PI * (double)k / n), b);
        jet gap = power(multiply(add(alpha, -2, b), add(alpha, 2, b)), 0.5);
        jet lambda = add((jet){0}, 0.5, add(alpha, 1, gap));
        /* The modes k and 2L − k are alike, and together give (λᴸ ± bᴸ)² / λᴸ. */
        include(&sectors[k % 2], lambda, b, n);
        include(&sectors[k % 2], one, multiply(b, power(lambda, -1)), n);
    }
    jet even = multiply(exponential(add(sectors[0].scale, -1, sectors[1].scale)),
                        add(sectors[0].c, 1, sectors[0].s));
    jet sum = add(even, 1, add(sectors[1].c, 1, sectors[1].s));
    jet prefactor = {2 * n * n * beta - M_LN2, 2 * n * n, 0};
    return add(add(prefactor, 1, sectors[1].scale), 1, logarithm(sum));
}

mb_thermo mb_kaufman(size_t L, double beta)
{
    jet ln_z = ln_partition_function(L, beta);
    return mb_thermo_of(beta, (double)(L * L), ln_z.value, -ln_z.first, fmax(ln_z.second, 0));
}
