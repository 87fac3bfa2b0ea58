#include "bench/text/bracket_notation.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MOST_DIGITS = 13 }; /* of a value. An error below its last digit is given as 1 */

/* Between these, a number is written without a power of ten. */
static const double SMALL = 1e-4, LARGE = 1e6;

static int decade(double positive)
{
    return (int)floor(log10(positive));
}

char *mb_bracket_notation(double value, double error)
{
    if (!isfinite(value))
        return g_strdup("");
    if (!isnormal(error) || error < 1e-300)
        return g_strdup_printf("%.7g", value);
    const double size = fmax(fabs(value), error);
    int last = MAX(decade(error) - 1, decade(size) + 1 - MOST_DIGITS); /* the last digit's decade */
    if (round(error / pow(10, last)) >= 100)                           /* as 0.0996 is 0.10 */
        last++;
    const int exponent = size < SMALL || size >= LARGE ? decade(size) : 0;
    const double digits = round(value / pow(10, last)) + 0.0; /* which makes 0 of −0 */
    const double bracket = fmax(1, round(error / pow(10, last)));
    const int decimals = exponent - last;
    g_autofree char *suffix = exponent ? g_strdup_printf("e%d", exponent) : g_strdup("");
    return g_strdup_printf("%.*f(%.0f)%s", MAX(decimals, 0), digits / pow(10, decimals),
                           bracket * pow(10, MAX(-decimals, 0)), suffix);
}

const char *mb_after_whole_part(const char *text)
{
    return text + strspn(text, "-0123456789");
}
