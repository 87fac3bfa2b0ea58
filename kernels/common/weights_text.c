#include "kernels/common/weights_text.h"

#include <math.h>
#include <string.h>

#define SEPARATORS " \t\r,"
#define MAX_LN_W 1e30

typedef struct {
    const mb_spectrum *spectrum;
    double sign;    /* −1 if the rows hold ln g */
    double *rows;   /* of the block being read; NaN where there was none */
    double *ln_w;   /* the last whole block */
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
    if (g_str_has_prefix(line, "#NITER") && self->count > 0)
        end_block(self);
    if (*line == '#' || *line == '\0')
        return true;
    if (self->count > 0 || !(g_str_has_prefix(line, "E,ln_w") || g_str_has_prefix(line, "E,ln_g")))
        return read_row(self, line, error);
    self->sign = g_str_has_prefix(line, "E,ln_g") ? -1 : 1;
    return true;
}

bool mb_weights_parse(const mb_spectrum *spectrum, const char *text, double *ln_w, mb_error *error)
{
    g_autofree double *rows = g_new(double, spectrum->bins);
    g_autofree double *last = g_new0(double, spectrum->bins);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        rows[bin] = NAN;
    parser self = {spectrum, 1, rows, last, .whole = false};

    size_t number = 0;
    text += g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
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
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            ln_w[bin] = last[bin];
    return true;
}
