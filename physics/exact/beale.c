/* The exact density of states of the 2D Ising model, by Beale's method.
 *
 * With x = exp(−2β), Kaufman's partition function is the polynomial Σ g_k x^2k. Beale expands it in
 * high-precision floats. Here it is evaluated at roots of unity modulo primes in which its cosines
 * exist, transformed back, and joined by the Chinese remainder theorem, so nothing rounds. */
#include "physics/exact/exact.h"

#include <math.h>

_Static_assert(sizeof(unsigned long) >= sizeof(uint64_t), "GMP's _ui functions must take 64 bits");

static uint64_t times(uint64_t a, uint64_t b, uint64_t p)
{
    return (uint64_t)((unsigned __int128)a * b % p);
}

static uint64_t plus(uint64_t a, uint64_t b, uint64_t p)
{
    return a + b >= p ? a + b - p : a + b;
}

static uint64_t minus(uint64_t a, uint64_t b, uint64_t p)
{
    return a >= b ? a - b : a + p - b;
}

static uint64_t power(uint64_t base, uint64_t exponent, uint64_t p)
{
    uint64_t result = 1;
    for (; exponent; exponent /= 2, base = times(base, base, p))
        if (exponent % 2)
            result = times(result, base, p);
    return result;
}

static uint64_t inverse(uint64_t a, uint64_t p)
{
    return power(a, p - 2, p);
}

/* The largest prime below `above` that is 1 modulo `order`. */
static uint64_t prime_below(uint64_t above, uint64_t order)
{
    mpz_t candidate;
    mpz_init_set_ui(candidate, (above - 2) / order * order + 1);
    while (!mpz_probab_prime_p(candidate, 30))
        mpz_sub_ui(candidate, candidate, order);
    uint64_t prime = mpz_get_ui(candidate);
    mpz_clear(candidate);
    return prime;
}

static uint64_t root_of_unity(uint64_t order, uint64_t p)
{
    for (uint64_t base = 2;; base++) {
        uint64_t root = power(base, (p - 1) / order, p);
        bool primitive = true;
        for (uint64_t divisor = 2; primitive && divisor <= order; divisor++)
            primitive = order % divisor != 0 || power(root, order / divisor, p) != 1;
        if (primitive)
            return root;
    }
}

/* λ₊ⁿ + λ₋ⁿ for the roots of λ² − trace·λ + 1, by doubling. */
static uint64_t lucas(uint64_t trace, size_t n, uint64_t p)
{
    uint64_t low = 2;
    uint64_t high = trace;
    for (int bit = (int)g_bit_storage(n) - 1; bit >= 0; bit--) {
        uint64_t middle = minus(times(low, high, p), trace, p);
        bool set = n >> bit & 1;
        uint64_t doubled = set ? high : low;
        doubled = minus(times(doubled, doubled, p), 2, p);
        low = set ? middle : doubled;
        high = set ? doubled : middle;
    }
    return low;
}

/* Twice the polynomial at x ≠ 0, ±1. `cosines[k]` is 2 cos(πk/L). */
static uint64_t evaluate(uint64_t x, size_t L, const uint64_t *cosines, uint64_t p)
{
    uint64_t square = times(x, x, p);
    uint64_t b = times(x, minus(1, square, p), p);
    uint64_t centre = times(power(plus(1, square, p), 2, p), inverse(b, p), p);
    uint64_t scale = power(b, L, p);
    uint64_t c[2] = {1, 1}; /* the products over even and over odd k */
    uint64_t s[2] = {1, 1};
    for (size_t k = 0; k <= L; k++) {
        uint64_t first = 0;
        uint64_t second = 0;
        if (k == 0 || k == L) {
            uint64_t signed_x = k == 0 ? x : p - x;
            first = power(minus(1, signed_x, p), L, p);
            second = power(times(x, plus(1, signed_x, p), p), L, p);
        } else {
            first = times(scale, lucas(minus(centre, cosines[k], p), L, p), p);
            second = plus(scale, scale, p);
        }
        c[k % 2] = times(c[k % 2], plus(first, second, p), p);
        s[k % 2] = times(s[k % 2], minus(first, second, p), p);
    }
    return plus(plus(c[0], c[1], p), plus(s[0], s[1], p), p);
}

/* The Fourier transform of `count` values, a power of two, that lie `stride` apart. */
static void transform(const uint64_t *in, size_t stride, uint64_t *out, size_t count, uint64_t root,
                      uint64_t p)
{
    if (count == 1) {
        *out = *in;
        return;
    }
    size_t half = count / 2;
    transform(in, 2 * stride, out, half, times(root, root, p), p);
    transform(in + stride, 2 * stride, out + half, half, times(root, root, p), p);
    uint64_t twiddle = 1;
    for (size_t i = 0; i < half; i++, twiddle = times(twiddle, root, p)) {
        uint64_t odd = times(out[half + i], twiddle, p);
        out[half + i] = minus(out[i], odd, p);
        out[i] = plus(out[i], odd, p);
    }
}

/* g_k modulo p, for k < points. The points are x² = shift · (a root of unity), which avoids ±1. */
static uint64_t *residues(size_t L, size_t points, uint64_t p)
{
    g_autofree uint64_t *cosines = g_new(uint64_t, L);
    uint64_t turn = root_of_unity(2 * L, p);
    for (size_t k = 0; k < L; k++)
        cosines[k] = plus(power(turn, k, p), power(turn, 2 * L - k, p), p);

    g_autofree uint64_t *values = g_new(uint64_t, points);
    uint64_t shift = root_of_unity(4 * points, p);
    uint64_t root = times(shift, shift, p);
    uint64_t x = shift;
    for (size_t i = 0; i < points; i++, x = times(x, root, p))
        values[i] = evaluate(x, L, cosines, p);

    uint64_t *g = g_new(uint64_t, points);
    transform(values, 1, g, points, inverse(times(root, root, p), p), p);
    uint64_t unshift = inverse(root, p);
    uint64_t factor = inverse(2 * points, p);
    for (size_t k = 0; k < points; k++, factor = times(factor, unshift, p))
        g[k] = times(g[k], factor, p);
    return g;
}

mb_exact_dos *mb_beale(size_t L)
{
    mb_exact_dos *dos = mb_exact_dos_new(L);
    size_t points = (size_t)1 << g_bit_storage(L * L);
    mpz_t modulus;
    mpz_init_set_ui(modulus, 1);
    for (uint64_t p = UINT64_C(1) << 62; mpz_sizeinbase(modulus, 2) <= L * L;) {
        p = prime_below(p, 4 * points * L);
        g_autofree uint64_t *g = residues(L, points, p);
        uint64_t lift = inverse(mpz_fdiv_ui(modulus, p), p);
        for (size_t k = 0; k < dos->bins; k++)
            mpz_addmul_ui(dos->g[k], modulus,
                          times(minus(g[k], mpz_fdiv_ui(dos->g[k], p), p), lift, p));
        mpz_mul_ui(modulus, modulus, p);
    }
    mpz_clear(modulus);
    return dos;
}

mb_exact_dos *mb_exact_dos_new(size_t L)
{
    mb_exact_dos *dos = g_new(mb_exact_dos, 1);
    *dos = (mb_exact_dos){L, L * L + 1, g_new(mpz_t, L * L + 1)};
    for (size_t k = 0; k < dos->bins; k++)
        mpz_init(dos->g[k]);
    return dos;
}

void mb_exact_dos_free(mb_exact_dos *dos)
{
    if (!dos)
        return;
    for (size_t k = 0; k < dos->bins; k++)
        mpz_clear(dos->g[k]);
    g_free(dos->g);
    g_free(dos);
}

bool mb_exact_dos_complete(const mb_exact_dos *dos)
{
    mpz_t missing;
    mpz_init(missing);
    mpz_setbit(missing, dos->L * dos->L);
    for (size_t k = 0; k < dos->bins; k++)
        mpz_sub(missing, missing, dos->g[k]);
    bool complete = mpz_sgn(missing) == 0;
    mpz_clear(missing);
    return complete;
}

double mb_ln_of(const mpz_t count)
{
    long exponent = 0;
    double mantissa = mpz_get_d_2exp(&exponent, count);
    return log(2 * mantissa) + (double)(exponent - 1) * M_LN2;
}
