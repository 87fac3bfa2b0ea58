#include "bench/report/tables/latex_table.h"

#include "bench/text/bracket_notation.h"
#include "bench/text/latex.h"

#include <math.h>
#include <string.h>

/* In ems. */
static const double GAP = 0.8, INDENT = 1, ROW_NUMBER = 3;
static const double LONG_TEXT = 20;    /* from which a text may go under its row */
static const double SHORT_TEXT = 6;    /* up to which it does not wrap */
static const double LONGEST_WORD = 12; /* that is never broken. Any interval is shorter */
static const double BOLD = 1.2;        /* its width over that of upright text */

enum { MOST_LINES = 30, MOST_HEADING_LINES = 4 }; /* of a tabular's body, and of its headings */
enum { DIVIDED_ROWS = 24, MOST_KEYS = 2 };        /* where the columns take several tabulars */

typedef enum { IN_COLUMN, LEFT_OUT, HEADS_GROUPS, ABOVE, UNDER_ROW } placement;

typedef struct {
    placement place;
    bool numeric, shared;
    double cells, width;   /* of its widest cell, and what it is given */
    double heading, least; /* what its heading needs, and what it needs if its cells wrap too */
    const char *fraction;  /* in a column of estimates, the widest part after a whole part */
} column;

/* Of the rows `first` to `last`, which count from 1. */
typedef struct {
    const mb_table *table;
    size_t first, last, count;
    double ems;
    column *columns;
} layout;

static void clear_layout(layout *self)
{
    g_free(self->columns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(layout, clear_layout)

static bool same_cells(const mb_table *table, size_t a, size_t b, size_t index)
{
    return strcmp(mb_table_cell(table, a, index), mb_table_cell(table, b, index)) == 0;
}

static double longest_word(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    double longest = 0;
    for (char **word = words; *word; word++)
        longest = fmax(longest, mb_latex_width(*word));
    return longest;
}

/* 1.5(2)e-7 becomes 1.5(2)×10⁻⁷. */
static char *with_power_of_ten(const char *estimate)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const size_t length = strcspn(estimate, "e");
    GString *text = g_string_new_len(estimate, (gssize)length);
    g_autofree char *power = g_strdup_printf(
        "%d", (int)g_ascii_strtoll(estimate + length + !!estimate[length], NULL, 10));
    g_string_append(text, estimate[length] ? "×10" : "");
    for (const char *c = power; estimate[length] && *c; c++)
        g_string_append(text, *c == '-' ? "⁻" : raised[*c - '0']);
    return g_string_free(text, FALSE);
}

static double estimate_width(const char *estimate)
{
    g_autofree char *text = with_power_of_ten(estimate);
    return mb_latex_width(text);
}

static void measure_estimates(const layout *self, size_t index, column *own)
{
    double whole = 0;
    own->fraction = "";
    for (size_t row = self->first; row <= self->last; row++) {
        const char *text = mb_table_cell(self->table, row, index);
        const char *fraction = mb_after_whole_part(text);
        whole = fmax(whole, estimate_width(text) - estimate_width(fraction));
        if (estimate_width(fraction) > estimate_width(own->fraction))
            own->fraction = fraction;
    }
    own->cells = own->cells > 0 ? whole + estimate_width(own->fraction) : 0;
}

static column measure(const layout *self, size_t index)
{
    const char *heading = mb_table_cell(self->table, 0, index);
    column own = {.numeric = mb_table_is_numeric(self->table, index), .shared = true};
    for (size_t row = self->first; row <= self->last; row++) {
        own.cells = fmax(own.cells, mb_latex_width(mb_table_cell(self->table, row, index)));
        own.least =
            fmax(own.least, own.numeric ? 0 : longest_word(mb_table_cell(self->table, row, index)));
        own.shared &= same_cells(self->table, row, self->first, index);
    }
    if (mb_table_has_estimates(self->table, index))
        measure_estimates(self, index, &own);
    own.place = own.cells > 0 || self->last < self->first ? IN_COLUMN : LEFT_OUT;
    own.width = fmax(own.cells, mb_latex_width(heading));
    own.heading = fmin(fmax(longest_word(heading), mb_latex_width(heading) / 2), LONGEST_WORD);
    own.least = fmax(fmax(own.heading, SHORT_TEXT), fmin(own.least, LONGEST_WORD));
    return own;
}

static double excess(const layout *self)
{
    double total = -GAP;
    for (size_t i = 0; i < self->count; i++)
        total += self->columns[i].place == IN_COLUMN ? self->columns[i].width + GAP : 0;
    return total - self->ems;
}

static bool fits(const layout *self)
{
    return excess(self) < 1e-6;
}

/* The widest column of text that could be narrower, or NULL. */
static column *widest_text(const layout *self, double wider_than)
{
    column *widest = NULL;
    for (column *own = self->columns; own < self->columns + self->count; own++) {
        if (own->place == IN_COLUMN && !own->numeric && own->width > fmax(wider_than, own->least) &&
            (!widest || own->width > widest->width))
            widest = own;
    }
    return widest;
}

/* Wrap the longest text, if that is enough and leaves it a wide column. */
static void wrap_prose(layout *self)
{
    column *own = widest_text(self, LONG_TEXT);
    if (!fits(self) && own && own != self->columns && own->width - excess(self) >= LONG_TEXT)
        own->width -= excess(self);
}

static layout lay_out(const mb_table *table, size_t first, size_t last, double ems)
{
    const size_t count = mb_table_columns(table);
    layout self = {table, first, last, count, ems, g_new(column, count)};
    column *columns = self.columns;
    for (size_t i = 0; i < count; i++)
        columns[i] = measure(&self, i);
    const bool narrowed = !fits(&self);
    for (size_t i = 0; narrowed && i < count; i++)
        columns[i].width = fmax(columns[i].cells, columns[i].heading);
    wrap_prose(&self);
    if (!fits(&self) && count > 2 && !columns[0].numeric && columns[0].cells > 0)
        columns[0].place = HEADS_GROUPS;
    for (size_t i = count; count > 2 && i-- > 1 && !fits(&self);)
        if (columns[i].place == IN_COLUMN && columns[i].shared && !columns[i].numeric &&
            columns[i].cells < LONG_TEXT)
            columns[i].place = ABOVE;
    wrap_prose(&self);
    for (column *own = NULL; count > 2 && !fits(&self) && (own = widest_text(&self, LONG_TEXT));)
        own->place = UNDER_ROW;
    for (column *own = NULL; !fits(&self) && (own = widest_text(&self, 0));)
        own->width = fmax(own->least, own->width * 0.95);
    /* If the columns are to be divided all the same, short cells need not wrap. */
    for (size_t i = 0; !fits(&self) && i < count; i++)
        columns[i].width = fmax(columns[i].width, fmin(columns[i].cells, LONGEST_WORD));
    return self;
}

/* Some of the columns, which are set side by side. */
typedef struct {
    const layout *all;
    size_t first_row, last_row;
    GArray *indices;
    bool numbered; /* a column of row numbers goes first, to match the rows of several parts */
    bool last;     /* it has the texts that go under the rows */
} part;

static size_t index_at(const part *self, guint place)
{
    return g_array_index(self->indices, size_t, place);
}

/* Lines of "heading: text" across the table. An \hbox warns if they do not fit. */
static void add_spanning(const part *self, size_t row, size_t index, GPtrArray *lines)
{
    const mb_table *table = self->all->table;
    const placement place = self->all->columns[index].place;
    if (!*mb_table_cell(table, row, index))
        return;
    g_autofree char *text =
        g_strconcat(mb_table_cell(table, 0, index), ": ", mb_table_cell(table, row, index), NULL);
    g_autoptr(GPtrArray) wrapped =
        place == HEADS_GROUPS
            ? mb_latex_wrap(mb_table_cell(table, row, index), self->all->ems / BOLD)
            : mb_latex_wrap(text, self->all->ems - INDENT);
    for (guint i = 0; i < wrapped->len; i++) {
        GString *line = g_string_new("\\rlap{\\hbox to\\linewidth{");
        g_string_append(line, place == HEADS_GROUPS ? "\\bfseries " : "\\quad ");
        mb_escape_latex(line, wrapped->pdata[i]);
        g_ptr_array_add(lines, g_string_free(g_string_append(line, "\\hfil}} \\\\\n"), FALSE));
    }
}

static void append_number(GString *line, const char *open, const char *number, const char *close)
{
    g_autofree char *text = with_power_of_ten(number);
    g_string_append(line, open);
    mb_escape_latex(line, text);
    g_string_append(line, close);
}

/* What follows the whole part takes the same room in every row, so the decimal points line up. */
static void append_estimate(GString *line, const char *estimate, const char *widest)
{
    const char *fraction = mb_after_whole_part(estimate);
    const int missing = (int)strlen(widest) - (int)strlen(fraction);
    const char *marks = ".(e";
    while (*marks && !strchr(fraction, *marks) == !strchr(widest, *marks))
        marks++;
    if (!*marks && missing >= 0 && !strchr(widest, 'e')) { /* they differ in digits alone */
        append_number(line, "", estimate, "");
        if (missing)
            g_string_append_printf(line, "\\phantom{%0*d}", missing, 0);
        return;
    }
    g_autofree char *whole = g_strndup(estimate, (size_t)(fraction - estimate));
    mb_escape_latex(line, whole);
    append_number(line, "\\rlap{", fraction, "}");
    append_number(line, "\\phantom{", widest, "}");
}

/* The row 0, of headings, is aligned at its bottom. */
static void add_cells(const part *self, size_t row, GPtrArray *lines)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint height = 1;
    for (guint i = 0; i < self->indices->len; i++) {
        GPtrArray *wrapped = mb_latex_wrap(mb_table_cell(self->all->table, row, index_at(self, i)),
                                           self->all->columns[index_at(self, i)].width);
        if (row == 0 && wrapped->len > MOST_HEADING_LINES) {
            g_ptr_array_remove_range(wrapped, MOST_HEADING_LINES - 2,
                                     wrapped->len - MOST_HEADING_LINES + 1);
            g_ptr_array_insert(wrapped, MOST_HEADING_LINES - 2, g_strdup("…"));
        }
        height = MAX(height, wrapped->len);
        g_ptr_array_add(cells, wrapped);
    }
    for (guint level = 0; level < height; level++) {
        GString *line =
            g_string_new(self->numbered && row == 0 && level + 1 == height ? "row" : "");
        if (self->numbered && row > 0 && level == 0)
            g_string_append_printf(line, "%zu", row);
        for (guint i = 0; i < cells->len; i++) {
            const GPtrArray *wrapped = cells->pdata[i];
            const guint above = row == 0 ? height - wrapped->len : 0;
            g_string_append(line, i || self->numbered ? " & " : "");
            const char *fraction = self->all->columns[index_at(self, i)].fraction;
            if (fraction && row > 0 && level == 0 && wrapped->len)
                append_estimate(line, mb_table_cell(self->all->table, row, index_at(self, i)),
                                fraction);
            else if (level >= above && level - above < wrapped->len)
                mb_escape_latex(line, wrapped->pdata[level - above]);
        }
        g_ptr_array_add(lines, g_string_free(g_string_append(line, " \\\\\n"), FALSE));
    }
}

static bool has_place(const layout *self, placement place)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->columns[i].place == place)
            return true;
    return false;
}

static void append_lines(GString *out, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        g_string_append(out, lines->pdata[i]);
}

static bool has_spanning(const layout *self)
{
    return has_place(self, HEADS_GROUPS) || has_place(self, ABOVE) || has_place(self, UNDER_ROW);
}

/* Spanning lines start in the first column, which must then be flush left. */
static GString *begin_tabular(const part *self)
{
    const layout *all = self->all;
    GString *out = g_string_new("{\\footnotesize\\setlength{\\tabcolsep}{0.4em}%\n");
    g_string_append(out, has_spanning(all)
                             ? "\\begin{tabular*}{\\linewidth}{@{\\extracolsep{\\fill}}"
                             : "\\begin{tabular}{@{}");
    g_string_append(out, self->numbered ? "l" : "");
    for (guint i = 0; i < self->indices->len; i++) {
        const bool leftmost = i == 0 && !self->numbered && has_spanning(all);
        g_string_append_c(out, all->columns[index_at(self, i)].numeric && !leftmost ? 'r' : 'l');
    }
    g_string_append(out, self->indices->len || self->numbered ? "@{}}\n" : "l@{}}\n");
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    add_cells(self, 0, headings);
    g_string_append(out, "\\toprule\n");
    append_lines(out, headings);
    return g_string_append(out, "\\midrule\n");
}

static void end_tabular(const part *self, GString *out, GPtrArray *tabulars)
{
    g_string_append_printf(out, "\\bottomrule\n\\end{tabular%s}}%%\n",
                           has_spanning(self->all) ? "*" : "");
    g_ptr_array_add(tabulars, g_string_free(out, FALSE));
}

/* A row's lines. The first of a tabular or a group comes after what its rows share. */
static GPtrArray *lines_of(const part *self, size_t row, bool opens)
{
    const layout *all = self->all;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; opens && i < all->count; i++)
        if (all->columns[i].place == ABOVE)
            add_spanning(self, row, i, lines);
    if (all->columns[0].place == HEADS_GROUPS &&
        (opens || !same_cells(all->table, row, row - 1, 0)))
        add_spanning(self, row, 0, lines);
    add_cells(self, row, lines);
    for (size_t i = 0; self->last && i < all->count; i++)
        if (all->columns[i].place == UNDER_ROW)
            add_spanning(self, row, i, lines);
    return lines;
}

/* The number of rows from this one on that have its text in the first column. */
static size_t group_rows(const mb_table *table, size_t row)
{
    size_t last = row;
    while (last < mb_table_rows(table) && same_cells(table, row, last + 1, 0))
        last++;
    return last - row + 1;
}

/* A row, or a group of rows, is divided between tabulars only if it is longer than one. */
static void add_part(const part *self, GPtrArray *tabulars)
{
    const mb_table *table = self->all->table;
    GString *out = begin_tabular(self);
    guint used = 0;
    for (size_t row = self->first_row; row <= self->last_row; row++) {
        g_autoptr(GPtrArray) lines = lines_of(self, row, used == 0);
        const size_t group = same_cells(table, row, row - 1, 0) ? 1 : group_rows(table, row);
        const size_t together = lines->len + (group < MOST_LINES ? group - 1 : 0);
        if (used > 0 && used + together > MOST_LINES) {
            g_ptr_array_unref(lines);
            lines = lines_of(self, row, true);
            used = MOST_LINES;
        } else if (used > 0 && (lines->len > 1 || group > 1)) {
            g_string_append(out, "\\addlinespace[0.4em]\n");
        }
        for (guint i = 0; i < lines->len; i++, used++) {
            if (used == MOST_LINES) {
                end_tabular(self, out, tabulars);
                out = begin_tabular(self);
                used = 0;
            }
            g_string_append(out, lines->pdata[i]);
        }
    }
    end_tabular(self, out, tabulars);
}

/* Whether the cells in these columns tell the rows apart. */
static bool are_keys(const layout *self, const GArray *indices, guint count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = self->first; row <= self->last; row++) {
        GString *key = g_string_new("");
        for (guint i = 0; i < count; i++)
            g_string_append_printf(
                key, "%s\n", mb_table_cell(self->table, row, g_array_index(indices, size_t, i)));
        if (!g_hash_table_add(seen, g_string_free(key, FALSE)))
            return false;
    }
    return true;
}

/* Each part begins with the first columns if they tell the rows apart, or else with row numbers. */
static void add_divided(const part *self, GPtrArray *tabulars)
{
    const layout *all = self->all;
    const GArray *columns = self->indices;
    guint keys = 1;
    while (keys <= MOST_KEYS && keys < columns->len && !are_keys(all, columns, keys))
        keys++;
    keys = keys <= MOST_KEYS && keys < columns->len ? keys : 0;
    double start = keys ? -GAP : ROW_NUMBER;
    for (guint i = 0; i < keys; i++)
        start += GAP + all->columns[index_at(self, i)].width;
    for (guint next = keys; next < columns->len;) {
        g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(size_t));
        g_array_append_vals(indices, columns->data, keys);
        for (double used = start; next < columns->len; next++) {
            used += GAP + all->columns[index_at(self, next)].width;
            if (used > all->ems && indices->len > keys)
                break;
            g_array_append_val(indices, g_array_index(columns, size_t, next));
        }
        add_part(
            &(part){all, self->first_row, self->last_row, indices, !keys, next == columns->len},
            tabulars);
    }
}

static void add_parts(const layout *self, GPtrArray *tabulars)
{
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < self->count; i++)
        if (self->columns[i].place == IN_COLUMN)
            g_array_append_val(indices, i);
    part whole = {self, self->first, self->last, indices, false, true};
    if (fits(self)) {
        add_part(&whole, tabulars);
        return;
    }
    do {
        whole.last_row = MIN(whole.first_row + DIVIDED_ROWS - 1, self->last);
        add_divided(&whole, tabulars);
        whole.first_row += DIVIDED_ROWS;
    } while (whole.first_row <= self->last);
}

GPtrArray *mb_latex_tabulars(const mb_table *table, double ems)
{
    GPtrArray *tabulars = g_ptr_array_new_with_free_func(g_free);
    const size_t rows = mb_table_rows(table);
    g_auto(layout) whole = lay_out(table, 1, rows, ems);
    if (fits(&whole) || whole.columns[0].place != HEADS_GROUPS) {
        add_parts(&whole, tabulars);
        return tabulars;
    }
    /* A group alone may have fewer columns, as each workload has its own knobs. */
    for (size_t first = 1; first <= rows; first += group_rows(table, first)) {
        g_auto(layout) group = lay_out(table, first, first + group_rows(table, first) - 1, ems);
        add_parts(&group, tabulars);
    }
    return tabulars;
}
