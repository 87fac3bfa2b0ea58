#include "bench/report/tables/table.h"

#include "bench/report/tables/latex_table.h"
#include "bench/text/bracket_notation.h"
#include "bench/text/escape.h"
#include "bench/text/prose.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *text;
    bool number;
    bool bracketed; /* a number with its error, which a spreadsheet takes for text */
} cell;

struct mb_table {
    size_t columns;
    GArray *cells; /* row by row; the first row holds the columns' names */
    GStringChunk *texts;
};

static void add_cell(mb_table *table, const char *text, bool number)
{
    cell added = {g_string_chunk_insert(table->texts, text), number, false};
    g_array_append_val(table->cells, added);
}

mb_table *mb_table_new(const char *first, ...)
{
    mb_table *table = g_new0(mb_table, 1);
    table->cells = g_array_new(FALSE, FALSE, sizeof(cell));
    table->texts = g_string_chunk_new(1 << 14);
    va_list names;
    va_start(names, first);
    for (const char *name = first; name; name = va_arg(names, const char *))
        mb_table_column(table, "%s", name);
    va_end(names);
    return table;
}

void mb_table_free(mb_table *table)
{
    if (!table)
        return;
    g_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_free(table);
}

void mb_table_column(mb_table *table, const char *format, ...)
{
    g_assert(table->cells->len == table->columns);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_cell(table, name, false);
    table->columns++;
}

void mb_table_text(mb_table *table, const char *text)
{
    add_cell(table, text ? text : "", false);
}

void mb_table_textf(mb_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_cell(table, text, false);
}

void mb_table_integer(mb_table *table, int64_t value)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%" PRId64, value);
    add_cell(table, text, true);
}

void mb_table_real(mb_table *table, double value, int digits)
{
    char text[48] = "";
    /* People read 1235 more easily than 1.23e+03. */
    if (digits < 6 && fabs(value) >= pow(10, digits) - 0.5 && fabs(value) < 1e6)
        (void)snprintf(text, sizeof text, "%.0f", value);
    else if (isfinite(value))
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
    add_cell(table, text, true);
}

int mb_decimals(double value, int digits)
{
    return isnormal(value) ? (int)CLAMP(digits - 1 - floor(log10(fabs(value))), 0, 12) : 0;
}

void mb_table_rounded(mb_table *table, double value, int digits)
{
    g_autofree char *text = g_strdup_printf("%.*f", mb_decimals(value, digits), value);
    add_cell(table, isfinite(value) ? text : "", true);
}

void mb_table_estimate(mb_table *table, double value, double error)
{
    g_autofree char *text = mb_bracket_notation(value, error);
    add_cell(table, text, true);
    g_array_index(table->cells, cell, table->cells->len - 1).bracketed = true;
}

void mb_table_json(mb_table *table, const json_t *value)
{
    if (json_is_integer(value)) {
        mb_table_integer(table, json_integer_value(value));
    } else if (json_is_real(value)) {
        mb_table_real(table, json_real_value(value), 15);
    } else if (!value || json_is_string(value)) {
        mb_table_text(table, json_string_value(value));
    } else {
        g_autofree char *text = mb_json_text(value);
        mb_table_text(table, text);
    }
}

size_t mb_table_rows(const mb_table *table)
{
    return table->columns ? table->cells->len / table->columns - 1 : 0;
}

static const cell *cell_at(const mb_table *table, size_t line, size_t column)
{
    return &g_array_index(table->cells, cell, line * table->columns + column);
}

size_t mb_table_columns(const mb_table *table)
{
    return table->columns;
}

const char *mb_table_cell(const mb_table *table, size_t row, size_t column)
{
    return cell_at(table, row, column)->text;
}

bool mb_table_is_numeric(const mb_table *table, size_t column)
{
    bool any = false;
    for (size_t line = 1; line <= mb_table_rows(table); line++) {
        const cell *here = cell_at(table, line, column);
        if (!here->number && here->text[0])
            return false;
        any |= here->number;
    }
    return any;
}

bool mb_table_has_estimates(const mb_table *table, size_t column)
{
    for (size_t line = 1; line <= mb_table_rows(table); line++)
        if (cell_at(table, line, column)->bracketed)
            return mb_table_is_numeric(table, column);
    return false;
}

/* How a format writes one line of cells. */
typedef struct {
    const char *start, *between, *end;
    void (*escape)(GString *out, const char *text);
} layout;

static void append_lines(const mb_table *table, size_t first, size_t last, const layout *how,
                         GString *out)
{
    for (size_t line = first; line <= last; line++) {
        for (size_t column = 0; column < table->columns; column++) {
            const cell *here = cell_at(table, line, column);
            g_string_append(out, column ? how->between : how->start);
            if (here->number && !here->bracketed)
                g_string_append(out, here->text);
            else
                how->escape(out, here->text);
        }
        g_string_append(out, how->end);
    }
}

static void append_csv(const mb_table *table, GString *out)
{
    append_lines(table, 0, mb_table_rows(table), &(layout){"", ",", "\n", mb_escape_csv}, out);
}

static void append_markdown(const mb_table *table, GString *out)
{
    const layout how = {"| ", " | ", " |\n", mb_escape_markdown};
    append_lines(table, 0, 0, &how, out);
    for (size_t column = 0; column < table->columns; column++)
        g_string_append(out, mb_table_is_numeric(table, column) ? "|--:" : "|---");
    g_string_append(out, "|\n");
    append_lines(table, 1, mb_table_rows(table), &how, out);
}

static void append_latex(const mb_table *table, GString *out)
{
    g_autoptr(GPtrArray) tabulars = mb_latex_tabulars(table, MB_ARTICLE_EMS);
    g_string_append(out, "% Needs \\usepackage{booktabs}\n");
    for (guint i = 0; i < tabulars->len; i++)
        g_string_append_printf(out, "%s\\noindent%s", i ? "\\par\\medskip\n" : "",
                               (const char *)tabulars->pdata[i]);
    g_string_append(out, "\\par\n");
}

static void append_html(const mb_table *table, GString *out)
{
    g_string_append(out, "<table>\n<thead><tr>");
    for (size_t column = 0; column < table->columns; column++) {
        g_string_append(out, mb_table_is_numeric(table, column) ? "<th class=\"number\">" : "<th>");
        mb_escape_html(out, cell_at(table, 0, column)->text);
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr></thead>\n<tbody>\n");
    append_lines(table, 1, mb_table_rows(table),
                 &(layout){"<tr><td>", "</td><td>", "</td></tr>\n", mb_escape_html}, out);
    g_string_append(out, "</tbody>\n</table>\n");
}

enum { GAP = 2, NARROWEST = 8 }; /* between columns on a terminal, and of one that is narrowed */

static bool is_blank(const mb_table *table, size_t column)
{
    for (size_t line = 1; line <= mb_table_rows(table); line++)
        if (cell_at(table, line, column)->text[0])
            return false;
    return mb_table_rows(table) > 0;
}

/* The characters after the longest whole part in a column of estimates, or 0 in any other. */
static int widest_fraction(const mb_table *table, size_t column)
{
    size_t width = 0;
    for (size_t line = mb_table_has_estimates(table, column) ? mb_table_rows(table) : 0; line;
         line--)
        width = MAX(width, strlen(mb_after_whole_part(cell_at(table, line, column)->text)));
    return (int)width;
}

/* The blanks after a cell that put its decimal point under the others. */
static int alignment(const mb_table *table, size_t line, size_t column, int fraction)
{
    const char *text = cell_at(table, line, column)->text;
    return line && fraction ? fraction - (int)strlen(mb_after_whole_part(text)) : 0;
}

static int widest_cell(const mb_table *table, size_t column)
{
    const int fraction = widest_fraction(table, column);
    int width = 0;
    for (size_t line = 0; line <= mb_table_rows(table); line++)
        width = MAX(width, mb_text_width(cell_at(table, line, column)->text) +
                               alignment(table, line, column, fraction));
    return width;
}

/* Blank columns are left out, and have the width 0. Release with g_free. */
static int *terminal_widths(const mb_table *table)
{
    int *widths = g_new0(int, table->columns);
    for (size_t column = 0; column < table->columns; column++)
        widths[column] = is_blank(table, column) ? 0 : widest_cell(table, column);
    return widths;
}

/* One line of cells, which takes several on the terminal if a cell is wider than its column. */
static void append_terminal_row(const mb_table *table, size_t line, const int *widths,
                                const bool *numeric, const int *fractions, GString *out)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint height = 1;
    for (size_t column = 0; column < table->columns; column++) {
        GPtrArray *parts =
            mb_wrap(widths[column] ? cell_at(table, line, column)->text : "", widths[column]);
        height = MAX(height, parts->len);
        g_ptr_array_add(cells, parts);
    }
    for (guint i = 0; i < height; i++) {
        for (size_t column = 0; column < table->columns; column++) {
            if (widths[column] == 0)
                continue;
            const GPtrArray *parts = cells->pdata[column];
            const char *part = i < parts->len ? parts->pdata[i] : "";
            int padding = widths[column] - mb_text_width(part);
            int after = alignment(table, line, column, fractions[column]);
            int before = numeric[column] ? MAX(padding - after, 0) : 0;
            g_string_append_printf(out, "%*s%s%*s", before, "", part, padding - before + GAP, "");
        }
        while (out->len > 0 && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}

static void append_terminal_rows(const mb_table *table, const int *widths, GString *out)
{
    g_autofree bool *numeric = g_new0(bool, table->columns);
    g_autofree int *fractions = g_new0(int, table->columns);
    for (size_t column = 0; column < table->columns; column++) {
        numeric[column] = mb_table_is_numeric(table, column);
        fractions[column] = widest_fraction(table, column);
    }
    for (size_t line = 0; line <= mb_table_rows(table); line++)
        append_terminal_row(table, line, widths, numeric, fractions, out);
}

static void append_terminal(const mb_table *table, GString *out)
{
    g_autofree int *widths = terminal_widths(table);
    append_terminal_rows(table, widths, out);
}

static bool fits(const mb_table *table, const int *widths)
{
    int total = -GAP;
    for (size_t column = 0; column < table->columns; column++)
        total += widths[column] ? widths[column] + GAP : 0;
    return total <= MB_TERMINAL_WIDTH;
}

static bool is_shared_text(const mb_table *table, size_t column)
{
    for (size_t line = 2; line <= mb_table_rows(table); line++)
        if (strcmp(cell_at(table, line, column)->text, cell_at(table, 1, column)->text) != 0)
            return false;
    return !is_blank(table, column) && !mb_table_is_numeric(table, column);
}

void mb_table_append_fitted(const mb_table *table, GString *out)
{
    g_autofree int *widths = terminal_widths(table);
    for (size_t column = 0; column < table->columns && !fits(table, widths); column++) {
        if (!mb_table_rows(table) || !is_shared_text(table, column))
            continue;
        g_autofree char *shared = g_strconcat(cell_at(table, 0, column)->text, ": ",
                                              cell_at(table, 1, column)->text, NULL);
        mb_append_wrapped(out, shared);
        widths[column] = 0;
    }
    while (!fits(table, widths)) {
        size_t widest = 0;
        for (size_t column = 1; column < table->columns; column++)
            widest = widths[column] > widths[widest] ? column : widest;
        if (widths[widest] <= NARROWEST)
            break;
        widths[widest]--;
    }
    append_terminal_rows(table, widths, out);
}

void mb_table_append(const mb_table *table, mb_table_format format, GString *out)
{
    static void (*const append[])(const mb_table *, GString *) = {
        [MB_CSV] = append_csv,     [MB_TERMINAL] = append_terminal, [MB_MARKDOWN] = append_markdown,
        [MB_LATEX] = append_latex, [MB_HTML] = append_html,
    };
    g_assert(table->columns > 0 && table->cells->len % table->columns == 0);
    append[format](table, out);
}

void mb_table_print(const mb_table *table, mb_table_format format)
{
    g_autoptr(GString) text = g_string_new("");
    mb_table_append(table, format, text);
    fputs(text->str, stdout);
}

bool mb_table_write(const mb_table *table, mb_table_format format, mb_output *output,
                    const char *name, mb_error *error)
{
    g_autoptr(GString) text = g_string_new("");
    mb_table_append(table, format, text);
    return mb_output_write(output, name, text, error);
}

bool mb_table_publish(const mb_table *table, mb_output *output, const char *name, mb_error *error)
{
    return mb_table_publish_apart(table, table, output, name, error);
}

bool mb_table_publish_apart(const mb_table *table, const mb_table *csv, mb_output *output,
                            const char *name, mb_error *error)
{
    static const struct {
        mb_table_format format;
        const char *suffix;
    } forms[] = {{MB_CSV, ".csv"}, {MB_MARKDOWN, ".md"}, {MB_LATEX, ".tex"}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *file = g_strconcat("tables/", name, forms[i].suffix, NULL);
        if (!mb_table_write(forms[i].format == MB_CSV ? csv : table, forms[i].format, output, file,
                            error))
            return false;
    }
    return true;
}
