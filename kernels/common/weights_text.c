#include "kernels/common/weights_text.h"

#include <math.h>
#include <string.h>

#define SEPARATORS " \t\r,"
#define MAX_LN_W 1e30
#define NOISE 5

typedef struct {
    const mb_spectrum *spectrum;
    double sign;    /* −1 if the rows hold ln g */
    double *rows;   /* of the block being read; NaN where there was none */
    double *ln_w;   /* the last whole block */
    bool headed;    /* a heading has told what the rows hold */
    bool whole;     /* there has been one */
    size_t count;   /* rows in this block */
    size_t missing; /* a bin that the last block lacked */
} parser;

static void end_block(parser *self)
{
    const mb_spectrum *spectrum = self->spectrum;
    size_t bin = 0;
    while (bin < spectrum->bins && !(spectrum->open[bin] && isnan(self->rows[bin])))
        bin++;
    self->missing = bin;
    if (bin == spectrum->bins) {
        memcpy(self->ln_w, self->rows, spectrum->bins * sizeof(double));
        self->whole = true;
    }
    for (bin = 0; bin < spectrum->bins; bin++)
        self->rows[bin] = NAN;
    self->count = 0;
}

static bool number(const char **cursor, double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(*cursor, &end);
    if (end == *cursor || !strchr(SEPARATORS, *end) || !(fabs(*value) <= MAX_LN_W))
        return false;
    *cursor = end + strspn(end, " \t");
    *cursor += **cursor == ',';
    return true;
}

static bool read_row(parser *self, const char *line, mb_error *error)
{
    const mb_spectrum *spectrum = self->spectrum;
    double energy = 0;
    double value = 0;
    if (!number(&line, &energy) || !number(&line, &value))
        return mb_refuse(error, "expected an energy and a finite weight. Give a weights.csv, a "
                                "dos.csv or a run_iterations.dat");
    double bin = (energy - (double)spectrum->lowest) / (double)spectrum->spacing;
    if (bin < 0 || bin >= (double)spectrum->bins || bin != floor(bin))
        return mb_refuse(error, "this lattice has no energy %g. Is the file for another L?",
                         energy);
    if (!isnan(self->rows[(size_t)bin]))
        return mb_refuse(error, "the energy %g is given twice. Remove one of the rows", energy);
    self->rows[(size_t)bin] = self->sign * value;
    self->count++;
    return true;
}

static bool read_line(parser *self, const char *line, mb_error *error)
{
    self->headed |= g_str_has_prefix(line, "#NITER");
    if (g_str_has_prefix(line, "#NITER") && self->count > 0)
        end_block(self);
    if (*line == '#' || *line == '\0')
        return true;
    if (self->count > 0 || !(g_str_has_prefix(line, "E,ln_w") || g_str_has_prefix(line, "E,ln_g")))
        return read_row(self, line, error);
    self->headed = true;
    self->sign = g_str_has_prefix(line, "E,ln_g") ? -1 : 1;
    return true;
}

/* ln g peaks between the ends of the range. Weights do not, beyond their noise. */
static bool peaks_inside(const mb_spectrum *spectrum, const double *ln_w)
{
    size_t first = mb_first_open(spectrum);
    size_t last = mb_last_open(spectrum);
    size_t middle = (first + last) / 2;
    while (!spectrum->open[middle])
        middle++;
    return ln_w[middle] > fmax(ln_w[first], ln_w[last]) + NOISE;
}

bool mb_weights_parse(const mb_spectrum *spectrum, const char *text, double *ln_w, mb_error *error)
{
    g_autofree double *rows = g_new(double, spectrum->bins);
    g_autofree double *last = g_new0(double, spectrum->bins);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        rows[bin] = NAN;
    parser self = {spectrum, 1, rows, last, .whole = false};

    size_t number = 0;
    do {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length);
        bool unfinished = text[length] == '\0' && self.whole; /* its writer was stopped */
        text += length + (text[length] == '\n');
        number++;
        if (!unfinished && !read_line(&self, g_strstrip(line), error))
            return mb_error_prefix(error, "%zu: ", number);
    } while (*text);
    end_block(&self);
    if (!self.whole)
        return mb_refuse(error,
                         "%zu: the file ends without a weight for the energy %g. Is it for another "
                         "L or energy window?",
                         number, mb_energy(spectrum, self.missing));
    if (!self.headed && peaks_inside(spectrum, last))
        return mb_refuse(error, "1: these values peak inside the range, as ln g does and weights "
                                "do not. If they are ln g, put the line 'E,ln_g' first");
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            ln_w[bin] = last[bin];
    return true;
}
