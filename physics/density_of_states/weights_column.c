#include "physics/density_of_states/weights_column.h"

#include <math.h>

static const double MAX_ENTROPY_PER_SITE = 50; /* more than 2⁶⁴ states have */
static const double MAX_LN_W = 1e15;           /* beyond it, rounding swallows the differences */
static const double NOISE = 1;                 /* in an estimate of ln g */

/* The values, read with one of the meanings. Bins outside the energy window are evidence too. */
typedef struct {
    const mb_listed_value *values;
    mb_meaning meaning;
    size_t first, last, peak, trough; /* of the bins that have a finite ln g */
} interpretation;

static double ln_g(const interpretation *self, size_t bin)
{
    const mb_listed_value *listed = &self->values[bin];
    return self->meaning == MB_COUNTS ? listed->ln
           : self->meaning == MB_LN_G ? listed->value
                                      : -listed->value;
}

static interpretation read_as(const mb_spectrum *spectrum, const mb_listed_value *values,
                              mb_meaning meaning)
{
    const size_t open = mb_first_open(spectrum);
    interpretation self = {values, meaning, open, open, open, open};
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        /* Tables often have a 0 for an energy that no state has. */
        if (!isfinite(ln_g(&self, bin)) || (!spectrum->open[bin] && values[bin].value == 0 && bin))
            continue;
        self.first = bin < self.first ? bin : self.first;
        self.last = bin;
        self.peak = ln_g(&self, bin) > ln_g(&self, self.peak) ? bin : self.peak;
        self.trough = ln_g(&self, bin) < ln_g(&self, self.trough) ? bin : self.trough;
    }
    return self;
}

/* Refuses what no lattice of this size can have. */
static bool is_possible(const mb_spectrum *spectrum, const interpretation *self, mb_error *error)
{
    const char *name = self->meaning == MB_LN_W ? "ln W" : "ln g";
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        if (!spectrum->open[bin])
            continue;
        const mb_listed_value *listed = &self->values[bin];
        if (self->meaning == MB_COUNTS && !isfinite(listed->ln))
            return mb_refuse(error,
                             "%zu: the count at the energy %g is %g, but there are such "
                             "states" MB_REMEDY
                             "If the values are logarithms, name their column ln_g or ln_w",
                             listed->line, mb_energy(spectrum, bin), listed->value);
        double rise = ln_g(self, bin) - ln_g(self, mb_first_open(spectrum));
        if (!(fabs(rise) <= MAX_ENTROPY_PER_SITE * (double)spectrum->sites) ||
            fabs(ln_g(self, bin)) > MAX_LN_W)
            return mb_refuse(error,
                             "%zu: %s is too large at the energy %g for a lattice of %zu "
                             "sites" MB_REMEDY "%s",
                             listed->line, name, mb_energy(spectrum, bin), spectrum->sites,
                             self->meaning == MB_COUNTS
                                 ? "Is the file for another L?"
                                 : "If the values are counts, name their column count");
    }
    return true;
}

/* Whether ln g rises from the ground state, or else to a peak between the ends, and is concave on
 * the way but for the dent of a first-order transition. A slope alone proves nothing: ln g rises
 * below its peak, and ln W above it. */
static bool is_shaped_like_ln_g(const interpretation *self)
{
    const double start = ln_g(self, self->first);
    const double top = ln_g(self, self->peak);
    const double lower_end = fmin(start, ln_g(self, self->last));
    const double rise = top - (self->first == 0 ? start : fmax(start, ln_g(self, self->last)));
    size_t halfway = (self->first + self->peak + 1) / 2;
    while (halfway < self->peak && (!isfinite(ln_g(self, halfway)) || !self->values[halfway].value))
        halfway++;
    return rise > NOISE && lower_end - ln_g(self, self->trough) < rise / 4 &&
           ln_g(self, halfway) - start > (top - start) / 4;
}

static bool are_whole(const mb_spectrum *spectrum, const mb_listed_value *values)
{
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin] && values[bin].value != floor(values[bin].value))
            return false;
    return true;
}

static bool is_single(unsigned meanings)
{
    return meanings == MB_LN_W || meanings == MB_LN_G || meanings == MB_COUNTS;
}

static unsigned narrow_meanings(const mb_spectrum *spectrum, const mb_listed_value *values,
                                unsigned meanings)
{
    unsigned possible = 0;
    unsigned left = 0;
    for (unsigned meaning = MB_LN_W; meaning <= MB_COUNTS; meaning *= 2) {
        const interpretation self = read_as(spectrum, values, meaning);
        if (!(meanings & meaning) || !is_possible(spectrum, &self, NULL))
            continue;
        if (ln_g(&self, self.peak) == ln_g(&self, self.trough))
            return meaning; /* a constant gives the same weights however it is read */
        possible |= meaning;
        left |= is_shaped_like_ln_g(&self) ? meaning : 0;
    }
    if (meanings != MB_ANY_MEANING && is_single(possible))
        return possible;
    /* Counts that are small enough to pass for logarithms are whole numbers. */
    return left & MB_LN_G && !are_whole(spectrum, values) ? left & ~(unsigned)MB_COUNTS : left;
}

bool mb_weights_from_values(const mb_spectrum *spectrum, const mb_listed_value *values,
                            unsigned meanings, double *ln_w, mb_error *error)
{
    const unsigned meaning =
        is_single(meanings) ? meanings : narrow_meanings(spectrum, values, meanings);
    if (!is_single(meaning))
        return mb_refuse(error,
                         "%zu: these values are ambiguous: nothing shows whether they are ln W, "
                         "ln g or counts" MB_REMEDY
                         "Say which, with the header 'E ln_w', 'E ln_g' or 'E count'",
                         values[mb_first_open(spectrum)].line);
    const interpretation self = read_as(spectrum, values, meaning);
    if (!is_possible(spectrum, &self, error))
        return false;
    if (meaning == MB_COUNTS && self.first == 0 && ln_g(&self, self.peak) - ln_g(&self, 0) < NOISE)
        return mb_refuse(error,
                         "%zu: these counts do not rise from the ground state, so they are a "
                         "histogram and not the density of states" MB_REMEDY
                         "Give a table of ln W or ln g",
                         values[0].line);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            ln_w[bin] = -ln_g(&self, bin);
    return true;
}
