/* Bonds from a text with lines `i j J`. */
#include "engine/base/text.h"
#include "kernels/spinglass/model.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { FIELDS = 3 };

typedef struct {
    size_t line;
    int64_t site[2];
    bool negative;
} listed_bond;

static bool parse_fields(char **fields, listed_bond *bond, mb_error *error)
{
    double coupling = 0;
    if (!mb_parse_integer(fields[0], &bond->site[0], error) ||
        !mb_parse_integer(fields[1], &bond->site[1], error) ||
        !mb_parse_real(fields[2], &coupling, error))
        return false;
    bond->negative = coupling < 0;
    return fabs(coupling) == 1 ||
           mb_refuse(error, "J is %g, and a bond of the ±J model is one bit. Use 1 or -1",
                     coupling);
}

/* Files of graphs often begin with the numbers of sites and of bonds. */
static bool is_heading(const mb_lattice *lattice, char **fields)
{
    int64_t sites = 0;
    int64_t bonds = 0;
    return mb_parse_integer(fields[0], &sites, NULL) && mb_parse_integer(fields[1], &bonds, NULL) &&
           (size_t)sites == lattice->sites && (size_t)bonds == lattice->dimensions * lattice->sites;
}

/* Appends the line's bond, if it has one. Changes the line. */
static bool parse_line(const mb_lattice *lattice, char *line, size_t number, GArray *bonds,
                       mb_error *error)
{
    char *fields[FIELDS] = {0};
    size_t count = 0;
    char *rest = NULL;
    line[strcspn(line, "#")] = '\0';
    for (char *field = strtok_r(line, " \t,", &rest); field; field = strtok_r(NULL, " \t,", &rest))
        if (count++ < FIELDS)
            fields[count - 1] = field;
    if (count == 0 || (count == 2 && bonds->len == 0 && is_heading(lattice, fields)))
        return true;
    if (count != FIELDS)
        return mb_refuse(error,
                         "a bond has 3 fields, and this line has %zu. Write 'i j J', or begin a "
                         "comment with #",
                         count);
    listed_bond bond = {.line = number};
    if (!parse_fields(fields, &bond, error))
        return false;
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

/* 0 or 1, whichever makes sense of more lines, so that one slip is blamed on its own line. */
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
                             "%zu: there is no site %" PRId64 ": they run from %" PRId64
                             " to %" PRId64 ". Correct it, or problem.L and problem.dimensions",
                             bond->line, bond->site[end], base, base + (int64_t)lattice->sites - 1);
    return mb_refuse(error,
                     "%zu: sites %" PRId64 " and %" PRId64 " are not neighbours on the periodic "
                     "%uD lattice of side %zu. Number the sites row by row, or correct problem.L "
                     "and problem.dimensions",
                     bond->line, bond->site[0], bond->site[1], lattice->dimensions, lattice->L);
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
            return refuse_stray(lattice, bond, base, error);
        if (lines[number])
            return mb_refuse(error, "%zu: line %zu has this bond already. List each bond once",
                             bond->line, lines[number]);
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
                             "%zu: the file ends after %u of the %zu bonds, without the one "
                             "between sites %zu and %zu. List them all, also across the boundaries",
                             end, bonds->len, wanted, site + (size_t)base, next + (size_t)base);
    }
    return true;
}

bool mb_glass_read_bonds(const mb_glass *glass, const char *text, mb_state *state, mb_error *error)
{
    g_autofree char *decoded = mb_decode_text(text, strlen(text), error);
    if (!decoded)
        return mb_error_prefix(error, "1: ");
    g_autoptr(GArray) bonds = g_array_new(false, false, sizeof(listed_bond));
    size_t number = 0;
    for (char *line = decoded, *next = NULL; *line; line = next) {
        next = line + strcspn(line, "\n");
        if (*next)
            *next++ = '\0';
        if (!parse_line(&glass->lattice, line, ++number, bonds, error))
            return mb_error_prefix(error, "%zu: ", number);
    }

    const size_t words = glass->lattice.dimensions * glass->words;
    g_autofree uint32_t *signs = g_new0(uint32_t, words);
    if (!place_bonds(glass, bonds, MAX(number, 1), signs, error))
        return false;
    uint32_t *all = mb_glass_view_of(state).bonds;
    for (size_t sample = 0; sample < state->walkers; sample++)
        memcpy(all + sample * words, signs, words * sizeof *signs);
    return true;
}
