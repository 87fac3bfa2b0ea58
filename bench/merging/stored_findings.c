/* Not through mb_csv, which holds every cell as text: these can have millions of rows. */
#include "bench/merging/stored_findings.h"

#include "engine/base/table_reader.h"
#include "engine/base/text.h"
#include "physics/merging/finished_run.h"

#include <math.h>
#include <string.h>

enum { LARGEST_TABLE = 1 << 30, MOST_COLUMNS = 256 };

bool mb_folder_has(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_header(const mb_table_row *row, G_GNUC_UNUSED const void *data)
{
    return g_ascii_isalpha(*mb_table_row_cell(row, 0));
}

static bool read_row(mb_table_reader *rows, mb_result_table *table, mb_error *error)
{
    const size_t count = g_strv_length(table->columns);
    double cells[MOST_COLUMNS];
    if (rows->row.count < rows->header.filled || rows->unterminated)
        return mb_refuse(error, "the row is cut short" MB_REWRITE_REMEDY);
    for (size_t i = 0; i < count; i++) {
        cells[i] = NAN;
        if (*mb_table_row_cell(&rows->row, i) && !mb_table_reader_real(rows, i, &cells[i], error))
            return false;
    }
    const char *status = mb_table_row_cell(&rows->row, count);
    if (count == rows->header.filled)
        mb_result_table_add(table, cells);
    else if (g_ascii_isalpha(*status) && !strpbrk(status, ",\"\n"))
        mb_result_table_add_status(table, cells, status);
    else
        return mb_refuse(error, "no simulation has this status" MB_REWRITE_REMEDY);
    return true;
}

/* The names but `status`, separated by commas; NULL if they are not such as a run writes. */
static char *names_in(const mb_table_row *header)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < header->filled; i++) {
        const char *name = mb_table_row_cell(header, i);
        if (i >= MOST_COLUMNS || !*name ||
            name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
            return NULL;
        if (i + 1 < header->filled || !g_str_equal(name, "status"))
            g_string_append_printf(names, "%s%s", i ? "," : "", name);
    }
    return g_strdup(names->str);
}

bool mb_stored_table(const char *folder, const char *name, const char *columns,
                     mb_findings *findings, mb_error *error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.csv", folder, name);
    g_autofree char *text = mb_read_text(path, LARGEST_TABLE, error);
    if (!text)
        return false;
    g_autoptr(mb_table_reader) rows =
        mb_table_reader_open(text, (mb_table_form){.is_header = is_header});
    g_autofree char *names = names_in(&rows->header);
    if (!names || !(columns ? g_str_equal(names, columns) : g_str_has_prefix(names, "beta,")))
        return mb_refuse(error, "%s lacks its header, %s" MB_REWRITE_REMEDY, path,
                         columns ? columns : "which begins with beta");
    mb_result_table *table = mb_findings_add_table(findings, name, names);
    while (mb_table_reader_next(rows, error))
        if (!read_row(rows, table, error)) {
            mb_table_reader_locate(rows, error);
            return mb_error_prefix(error, "%s:", path);
        }
    return !rows->failed || mb_error_prefix(error, "%s:", path);
}

bool mb_stored_table_if_any(const char *folder, const char *name, const char *columns,
                            mb_findings *findings, mb_error *error)
{
    g_autofree char *file = g_strconcat(name, ".csv", NULL);
    return !mb_folder_has(folder, file) || mb_stored_table(folder, name, columns, findings, error);
}

mb_npy *mb_stored_array(const char *folder, const char *name, mb_npy_type type, unsigned rank,
                        mb_error *error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.npy", folder, name);
    return mb_npy_read(path, type, rank, error);
}
