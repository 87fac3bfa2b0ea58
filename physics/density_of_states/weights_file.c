#include "physics/density_of_states/weights_file.h"

#include "engine/base/table_cell.h"
#include "engine/base/table_reader.h"
#include "engine/base/text.h"
#include "physics/density_of_states/weights_column.h"

#include <math.h>
#include <string.h>

static const char *const ENERGY_NAMES[] = {"E", "energy", "energies", NULL};

/* The first that a header has is read. */
static const struct {
    unsigned meanings;
    const char *names[10];
} VALUE_NAMES[] = {
    {MB_LN_W, {"ln_w", "log_w", "ln_weight", "log_weight", "ln_weights", "log_weights"}},
    {MB_LN_G, {"ln_g", "log_g", "ln_dos", "log_dos", "ln_omega", "log_omega"}},
    {MB_COUNTS, {"degeneracy", "multiplicity", "states"}},
    {MB_LN_G, {"S", "entropy"}},
    {MB_LN_G | MB_COUNTS, {"g", "omega", "dos", "density", "density_of_states"}},
    {MB_ANY_MEANING, {"w", "weight", "weights", "value"}},
    {MB_COUNTS, {"count", "counts"}}, /* beside any of the others, it is a histogram */
};

typedef struct {
    const mb_spectrum *spectrum;
    mb_table_reader *rows;
    size_t energy_column, value_column;
    size_t cells; /* in the first row */
    unsigned meanings;
    mb_listed_value *block; /* being read; a run_iterations.dat has one for each iteration */
    mb_listed_value *kept;  /* the last whole block */
    bool whole;             /* there has been one */
    size_t missing;         /* a bin that the last block lacked */
} parser;

static size_t find_column(const mb_table_row *header, const char *const *names)
{
    size_t column = 0;
    while (column < header->filled && !mb_is_named(mb_table_row_cell(header, column), names))
        column++;
    return column;
}

static bool is_header(const mb_table_row *row, G_GNUC_UNUSED const void *data)
{
    return row->filled > 1 && find_column(row, ENERGY_NAMES) < row->filled;
}

static bool read_header(parser *self, mb_error *error)
{
    const mb_table_row *header = &self->rows->header;
    if (header->count == 0)
        return true;
    self->energy_column = find_column(header, ENERGY_NAMES);
    for (size_t i = 0; i < G_N_ELEMENTS(VALUE_NAMES); i++) {
        self->value_column = find_column(header, VALUE_NAMES[i].names);
        self->meanings = VALUE_NAMES[i].meanings;
        if (self->value_column < header->filled)
            return true;
    }
    return mb_refuse(error,
                     "the header has '%.80s' beside the energy, which could be anything" MB_REMEDY
                     "Name the column ln_w, ln_g or count",
                     mb_table_row_cell(header, self->energy_column == 0));
}

static void empty_block(parser *self)
{
    for (size_t bin = 0; bin < self->spectrum->bins; bin++)
        self->block[bin] = (mb_listed_value){NAN, NAN, 0};
}

static void end_block(parser *self)
{
    const mb_spectrum *spectrum = self->spectrum;
    size_t bin = 0;
    while (bin < spectrum->bins && !(spectrum->open[bin] && !self->block[bin].line))
        bin++;
    self->missing = bin;
    if (bin == spectrum->bins) {
        memcpy(self->kept, self->block, spectrum->bins * sizeof *self->block);
        self->whole = true;
    }
    empty_block(self);
}

/* The logarithm of a positive decimal number of any size, or NaN. */
static double ln_of_digits(const char *number)
{
    double leading = 0;
    double exponent = 0;
    bool fraction = false;
    for (number += *number == '+'; g_ascii_isdigit(*number) || (*number == '.' && !fraction);
         number++) {
        if (*number == '.') {
            fraction = true;
        } else if (leading < 1e17) {
            leading = 10 * leading + (*number - '0');
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    gint64 power = 0;
    if (*number && (g_ascii_tolower(*number) != 'e' ||
                    !g_ascii_string_to_signed(number + 1, 10, INT32_MIN, INT32_MAX, &power, NULL)))
        return NAN;
    return leading > 0 ? log(leading) + (exponent + (double)power) * G_LN10 : NAN;
}

static bool read_value(const parser *self, mb_listed_value *listed, mb_error *error)
{
    const char *number = mb_table_reader_number(self->rows, self->value_column, error);
    if (!number)
        return false;
    if (!*number)
        return mb_refuse(error, "the value is missing" MB_REMEDY "Fill it in");
    listed->line = self->rows->line;
    listed->ln = self->meanings & MB_COUNTS ? ln_of_digits(number) : NAN;
    if (isfinite(listed->ln)) {
        listed->value = g_ascii_strtod(number, NULL);
        return true;
    }
    if (!mb_parse_real(number, &listed->value, error))
        return false;
    listed->ln = self->meanings & MB_COUNTS ? log(listed->value) : NAN;
    return true;
}

static bool read_row(parser *self, mb_error *error)
{
    const mb_spectrum *spectrum = self->spectrum;
    const mb_table_row *row = &self->rows->row;
    double energy = 0;
    if (row->count < 2)
        return mb_refuse(error, "expected an energy and a value" MB_REMEDY
                                "Complete the row, or remove it");
    if (self->rows->header.count == 0 && row->count < self->cells)
        return mb_refuse(
            error, "this row has %zu cells, and the first has %zu" MB_REMEDY "Complete the row",
            row->count, self->cells);
    if (!mb_table_reader_real(self->rows, self->energy_column, &energy, error))
        return false;
    double place = (energy - (double)spectrum->lowest) / (double)spectrum->spacing;
    if (place < 0 || place >= (double)spectrum->bins || place != floor(place))
        return mb_refuse(
            error, "this lattice has no energy %g" MB_REMEDY "Is the file for another L?", energy);
    const size_t bin = (size_t)place;
    if (self->block[bin].line)
        return mb_refuse(error, "the energy %g is given twice" MB_REMEDY "Remove one of the rows",
                         energy);
    if (spectrum->open[bin])
        return read_value(self, &self->block[bin], error);
    if (!read_value(self, &self->block[bin], NULL)) /* such as ln 0, where there are no states */
        self->block[bin] = (mb_listed_value){NAN, NAN, self->rows->line};
    return true;
}

static bool read_blocks(parser *self, mb_error *error)
{
    mb_table_reader *rows = self->rows;
    empty_block(self);
    while (mb_table_reader_next(rows, error)) {
        if (g_strstr_len(rows->above, (gssize)rows->above_size, "#NITER")) {
            if (rows->header.count == 0)
                self->meanings = MB_LN_W;
            end_block(self);
        }
        if (self->cells == 0)
            self->cells = rows->row.filled;
        /* Its writer was stopped, perhaps within the value. */
        if (self->whole && rows->unterminated && rows->row.filled < 3)
            continue;
        if (!read_row(self, error))
            return mb_table_reader_locate(rows, error);
    }
    end_block(self);
    return !rows->failed;
}

bool mb_weights_parse(const mb_spectrum *spectrum, const char *text, double *ln_w, mb_error *error)
{
    g_autoptr(mb_table_reader) rows =
        mb_table_reader_open(text, (mb_table_form){.numeric = true, .is_header = is_header});
    g_autofree mb_listed_value *block = g_new(mb_listed_value, spectrum->bins);
    g_autofree mb_listed_value *kept = g_new(mb_listed_value, spectrum->bins);
    parser self = {spectrum,       rows,        .value_column = 1, .meanings = MB_ANY_MEANING,
                   .block = block, .kept = kept};
    if (!read_header(&self, error))
        return mb_table_reader_locate(rows, error);
    if (!read_blocks(&self, error))
        return false;
    if (self.whole)
        return mb_weights_from_values(spectrum, kept, self.meanings, ln_w, error);
    if (self.cells == 0)
        mb_refuse(error,
                  "expected an energy and a value in each row, and found no such row" MB_REMEDY
                  "Give a table like weights.csv, dos.csv or run_iterations.dat");
    else
        mb_refuse(error,
                  "the file ends without a weight for the energy %g" MB_REMEDY
                  "Is it for another L or energy window?",
                  mb_energy(spectrum, self.missing));
    mb_table_reader_note_skipped_title(rows, error);
    return mb_table_reader_locate(rows, error);
}
