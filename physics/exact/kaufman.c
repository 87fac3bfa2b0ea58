/* Kaufman's partition function, in the variable x = exp(−2β), where it is regular from β = 0 to ∞.
 * Each quantity carries its first two derivatives in β, so nothing is differenced. */
#include "physics/exact/exact.h"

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

/* The two products over the odd modes are exp(scale) · c[1] and exp(scale) · s[1]. Those over the
 * even modes have scale + excess, which is summed apart: it is of order one, and scale of order L².
 */
typedef struct {
    jet scale, excess, c[2], s[2];
} products;

/* Multiply one parity's c by aᴸ + bᴸ, and its s by aᴸ − bᴸ. */
static void include(products *all, size_t odd, jet a, jet b, double L)
{
    bool swap = b.value > a.value;
    jet large = swap ? b : a;
    jet ratio = power(multiply(swap ? a : b, power(large, -1)), L);
    all->scale = add(all->scale, odd ? L : 0, logarithm(large));
    all->excess = add(all->excess, odd ? -L : L, logarithm(large));
    all->c[odd] = multiply(all->c[odd], add(one, 1, ratio));
    all->s[odd] = multiply(all->s[odd], swap ? add(ratio, -1, one) : add(one, -1, ratio));
}

static jet ln_partition_function(size_t L, double beta)
{
    double n = (double)L;
    jet x = exponential((jet){-2 * beta, -2, 0});
    jet square = multiply(x, x);
    jet b = multiply(x, add(one, -1, square));
    jet mass = add(add(one, -2, x), -1, square); /* zero at the critical point */
    products all = {.c = {one, one}, .s = {one, one}};
    include(&all, 0, add(one, -1, x), multiply(x, add(one, 1, x)), n);
    include(&all, L % 2, add(one, 1, x), multiply(x, add(one, -1, x)), n);
    for (size_t k = 1; k < L; k++) {
        /* α − 2b, where α = (1 + x²)² − 2b cos(πk/L), in a form without cancellation. */
        jet above = add(multiply(mass, mass), 4 * pow(sin(M_PI_2 * (double)k / n), 2), b);
        jet gap = power(multiply(above, add(above, 4, b)), 0.5);
        jet lambda = add(b, 0.5, add(above, 1, gap));
        /* The modes k and 2L − k are alike, and together give (λᴸ ± bᴸ)² / λᴸ. */
        include(&all, k % 2, lambda, b, n);
        include(&all, k % 2, one, multiply(b, power(lambda, -1)), n);
    }
    jet even = multiply(exponential(all.excess), add(all.c[0], 1, all.s[0]));
    jet sum = add(even, 1, add(all.c[1], 1, all.s[1]));
    jet prefactor = {2 * n * n * beta - M_LN2, 2 * n * n, 0};
    return add(add(prefactor, 1, all.scale), 1, logarithm(sum));
}

/* The variance of E per site, from the excitations that break four and six bonds: single spins,
 * pairs, and on the smallest lattices whole rows. */
static double cold_variance(size_t L, double beta)
{
    double four = L == 2 ? 1.5 : 1;
    double six = L == 2 ? 0 : L == 3 ? 8.0 / 3 : 2;
    return 64 * four * exp(-8 * beta) + 144 * six * exp(-12 * beta);
}

mb_thermo mb_kaufman(size_t L, double beta)
{
    const double sites = (double)(L * L);
    jet ln_z = ln_partition_function(L, beta);
    /* Beyond β = 3 the terms of the second derivative cancel, and the series has eight digits. */
    double variance = beta > 3 ? sites * cold_variance(L, beta) : fmax(ln_z.second, 0);
    return mb_thermo_of(beta, sites, ln_z.value, 0 - ln_z.first, variance);
}
