/* Reads the bonds of one sample from a table with rows `i j J`. */
#include "engine/base/table_cell.h"
#include "engine/base/table_reader.h"
#include "engine/base/text.h"
#include "kernels/spinglass/model.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { COUPLING = 2, CELLS }; /* after the two sites */

static const char *const SITE_NAMES[] = {"i",     "j",      "u",      "v",      "from",
                                         "to",    "source", "target", "site_i", "site_j",
                                         "site1", "site2",  "node1",  "node2",  NULL};
static const char *const COUPLING_NAMES[] = {"J_ij", "coupling", "weight", "w", "value", NULL};

typedef struct {
    size_t line;
    int64_t site[2];
    bool negative;
} listed_bond;

/* The coupling J is distinguished from the site j by not having the case of i, or else by coming
 * later. */
static int likeness_to_coupling(const char *name, bool capital_i)
{
    if (mb_is_named(name, COUPLING_NAMES))
        return 3;
    return mb_same_name(name, "j") ? 1 + ((*name == 'J') != capital_i) : 0;
}

/* Whether the header names them all. */
static bool find_columns(const mb_table_row *header, size_t columns[CELLS])
{
    bool capital_i = false;
    for (size_t i = 0; i < header->filled; i++)
        capital_i |= g_str_equal(mb_table_row_cell(header, i), "I");
    int best = 0;
    for (size_t i = 0; i < header->filled; i++) {
        int likeness = likeness_to_coupling(mb_table_row_cell(header, i), capital_i);
        if (likeness >= best) {
            best = likeness;
            columns[COUPLING] = i;
        }
    }
    size_t sites = 0;
    for (size_t i = 0; best > 0 && i < header->filled && sites < 2; i++)
        if (i != columns[COUPLING] && mb_is_named(mb_table_row_cell(header, i), SITE_NAMES))
            columns[sites++] = i;
    return sites == 2;
}

static bool is_header(const mb_table_row *row, G_GNUC_UNUSED const void *lattice)
{
    return find_columns(row, (size_t[CELLS]){0});
}

/* Files of graphs often begin with the number of sites, that of bonds or of rows, and a flag; those
 * of matrices give the first twice. No bond looks like that: there are more bonds than sites. */
static bool holds_counts(const mb_table_row *row, const void *data)
{
    const mb_lattice *lattice = data;
    const int64_t sites = (int64_t)lattice->sites;
    const int64_t bonds = sites * lattice->dimensions;
    int64_t first = 0;
    int64_t last = 0;
    if (row->filled > CELLS || !mb_parse_integer(mb_table_row_cell(row, 0), &first, NULL) ||
        !mb_parse_integer(mb_table_row_cell(row, row->filled > 1), &last, NULL))
        return false;
    if (row->filled == CELLS && last == sites &&
        !mb_parse_integer(mb_table_row_cell(row, 2), &last, NULL))
        return false;
    bool counts_rows = last >= bonds && last <= bonds + sites;
    return row->filled == 1 ? first == sites || counts_rows : first == sites && counts_rows;
}

/* Appends the row's bond. A row `i i h` is a field. DIMACS begins a bond with `e` or `a`, and a
 * comment with `c`. */
static bool take_row(mb_table_reader *rows, const size_t *columns, GArray *bonds, mb_error *error)
{
    static const size_t after_letter[CELLS] = {1, 2, 3};
    const mb_table_row *row = &rows->row;
    const char *letter = rows->header.count == 0 ? mb_table_row_cell(row, 0) : "";
    if (g_str_equal(letter, "c"))
        return true;
    if (row->filled == 1 + CELLS && (g_str_equal(letter, "e") || g_str_equal(letter, "a")))
        columns = after_letter;
    else if (rows->header.count == 0 && row->filled != CELLS)
        return mb_refuse(
            error, "a bond has 3 cells, and this row has %zu" MB_REMEDY "%s", row->filled,
            bonds->len == 0 && row->filled < CELLS
                ? "If it counts sites and bonds, correct it, or problem.L and problem.dimensions"
                : "Write 'i j J', or begin a comment with #");
    listed_bond bond = {.line = rows->line};
    double coupling = 0;
    if (!mb_parse_integer(mb_table_row_cell(row, columns[0]), &bond.site[0], error) ||
        !mb_parse_integer(mb_table_row_cell(row, columns[1]), &bond.site[1], error) ||
        !mb_table_reader_real(rows, columns[COUPLING], &coupling, error))
        return false;
    if (bond.site[0] == bond.site[1])
        return coupling == 0 ||
               mb_refuse(error,
                         "site %" PRId64 " has a field of %g, and this model has none" MB_REMEDY
                         "Make it 0, or remove the row",
                         bond.site[0], coupling);
    if (fabs(coupling) != 1)
        return mb_refuse(
            error, "J is %g, and a bond of the ±J model is one bit" MB_REMEDY "Use 1 or -1%s",
            coupling,
            bonds->len == 0 && coupling == 0
                ? ". If the row counts sites and bonds, check problem.L and problem.dimensions"
                : "");
    bond.negative = coupling < 0;
    g_array_append_val(bonds, bond);
    return true;
}

static bool on_lattice(const mb_lattice *lattice, int64_t site, int64_t base)
{
    return site >= base && (size_t)(site - base) < lattice->sites;
}

/* The bond's number, axis × sites + the site that it leads up from; or −1 if there is none. */
static int64_t bond_number(const mb_lattice *lattice, const listed_bond *bond, int64_t base)
{
    if (!on_lattice(lattice, bond->site[0], base) || !on_lattice(lattice, bond->site[1], base))
        return -1;
    size_t from = (size_t)(bond->site[0] - base);
    size_t to = (size_t)(bond->site[1] - base);
    for (unsigned direction = 0; direction < 2 * lattice->dimensions; direction++)
        if (mb_site_neighbour(lattice, from, direction) == to)
            return (int64_t)(direction / 2 * lattice->sites + (direction % 2 ? to : from));
    return -1;
}

/* 0 or 1, whichever makes sense of more lines, so that one mistake is blamed on its own line. */
static int64_t first_site(const mb_lattice *lattice, const GArray *bonds)
{
    int64_t lead = 0;
    for (guint i = 0; i < bonds->len; i++) {
        const listed_bond *bond = &g_array_index(bonds, listed_bond, i);
        lead += (bond_number(lattice, bond, 1) >= 0) - (bond_number(lattice, bond, 0) >= 0);
    }
    return lead > 0;
}

static bool refuse_stray(const mb_lattice *lattice, const listed_bond *bond, int64_t base,
                         mb_error *error)
{
    for (size_t end = 0; end < 2; end++)
        if (!on_lattice(lattice, bond->site[end], base))
            return mb_refuse(error,
                             "there is no site %" PRId64 ": they run from %" PRId64 " to "
                             "%" PRId64 MB_REMEDY "Correct it, or problem.L and problem.dimensions",
                             bond->site[end], base, base + (int64_t)lattice->sites - 1);
    return mb_refuse(error,
                     "sites %" PRId64 " and %" PRId64 " are not neighbours on the periodic "
                     "%uD lattice of side %zu" MB_REMEDY
                     "Number the sites row by row, or correct problem.L and problem.dimensions",
                     bond->site[0], bond->site[1], lattice->dimensions, lattice->L);
}

static bool at_line(size_t line, mb_error *error)
{
    return mb_error_prefix(error, "%zu: ", line);
}

/* Every bond of the lattice must be listed once. `end` is the number of the last line. */
static bool place_bonds(const mb_glass *glass, const GArray *bonds, size_t end, uint32_t *signs,
                        mb_error *error)
{
    const mb_lattice *lattice = &glass->lattice;
    const size_t wanted = lattice->dimensions * lattice->sites;
    const int64_t base = first_site(lattice, bonds);
    g_autofree size_t *lines = g_new0(size_t, wanted);
    for (guint i = 0; i < bonds->len; i++) {
        const listed_bond *bond = &g_array_index(bonds, listed_bond, i);
        int64_t number = bond_number(lattice, bond, base);
        if (number < 0)
            return refuse_stray(lattice, bond, base, error) || at_line(bond->line, error);
        if (lines[number])
            return mb_refuse(error,
                             "line %zu has this bond already" MB_REMEDY "List each bond once",
                             lines[number]) ||
                   at_line(bond->line, error);
        lines[number] = bond->line;
        size_t site = (size_t)number % lattice->sites;
        signs[(size_t)number / lattice->sites * glass->words + site / 32] |=
            (uint32_t)bond->negative << site % 32;
    }
    for (size_t number = 0; number < wanted; number++) {
        size_t site = number % lattice->sites;
        size_t next = mb_site_neighbour(lattice, site, (unsigned)(number / lattice->sites * 2));
        if (!lines[number])
            return mb_refuse(error,
                             "the file ends after %u of the %zu bonds, without the one "
                             "between sites %zu and %zu" MB_REMEDY
                             "List them all, also across the boundaries",
                             bonds->len, wanted, site + (size_t)base, next + (size_t)base) ||
                   at_line(end, error);
    }
    return true;
}

bool mb_glass_read_bonds(const mb_glass *glass, const char *text, mb_state *state, mb_error *error)
{
    const mb_table_form form = {
        .numeric = true, .is_header = is_header, .is_title = holds_counts, .data = &glass->lattice};
    g_autoptr(mb_table_reader) rows = mb_table_reader_open(text, form);
    size_t columns[CELLS] = {0, 1, 2};
    find_columns(&rows->header, columns);
    g_autoptr(GArray) bonds = g_array_new(false, false, sizeof(listed_bond));
    while (mb_table_reader_next(rows, error))
        if (!take_row(rows, columns, bonds, error))
            return mb_table_reader_locate(rows, error);
    if (rows->failed)
        return false;

    const size_t words = glass->lattice.dimensions * glass->words;
    g_autofree uint32_t *signs = g_new0(uint32_t, words);
    if (!place_bonds(glass, bonds, rows->line, signs, error))
        return bonds->len < glass->lattice.dimensions * glass->lattice.sites &&
               mb_table_reader_note_skipped_title(rows, error);
    uint32_t *all = mb_data(state, MB_GLASS_BONDS_FIELD);
    for (size_t sample = 0; sample < state->walkers; sample++)
        memcpy(all + sample * words, signs, words * sizeof *signs);
    return true;
}
