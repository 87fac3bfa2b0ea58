#include "engine/simulate/findings.h"

#include <string.h>

static void free_table(void *data)
{
    mb_result_table *table = data;
    g_strfreev(table->columns);
    g_array_unref(table->cells);
    g_ptr_array_unref(table->statuses);
    g_free(table);
}

static void clear_array(void *array)
{
    mb_npy_free(((mb_result_array *)array)->values);
}

mb_findings *mb_findings_new(void)
{
    mb_findings *findings = g_new0(mb_findings, 1);
    findings->summary = json_object();
    findings->warnings = json_array();
    findings->series = g_ptr_array_new_with_free_func(free_table);
    findings->arrays = g_array_new(FALSE, FALSE, sizeof(mb_result_array));
    g_array_set_clear_func(findings->arrays, clear_array);
    return findings;
}

void mb_findings_free(mb_findings *findings)
{
    if (!findings)
        return;
    json_decref(findings->summary);
    json_decref(findings->warnings);
    g_ptr_array_unref(findings->series);
    g_array_unref(findings->arrays);
    g_free(findings->bias_remedy);
    g_free(findings);
}

mb_result_table *mb_findings_add_table(mb_findings *findings, const char *name, const char *columns)
{
    mb_result_table *table = g_new(mb_result_table, 1);
    *table = (mb_result_table){name, g_strsplit(columns, ",", -1),
                               g_array_new(FALSE, FALSE, sizeof(double)),
                               g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(findings->series, table);
    return table;
}

const mb_result_table *mb_findings_find(const mb_findings *findings, const char *name)
{
    for (guint i = 0; i < findings->series->len; i++) {
        const mb_result_table *table = findings->series->pdata[i];
        if (strcmp(table->name, name) == 0)
            return table;
    }
    return NULL;
}

mb_npy *mb_findings_add_array(mb_findings *findings, const char *name, mb_npy_type type,
                              unsigned rank, const size_t *shape)
{
    const mb_result_array array = {name, mb_npy_new(type, rank, shape)};
    g_array_append_val(findings->arrays, array);
    return array.values;
}

const mb_npy *mb_findings_find_array(const mb_findings *findings, const char *name)
{
    for (guint i = 0; i < findings->arrays->len; i++) {
        const mb_result_array *array = &g_array_index(findings->arrays, mb_result_array, i);
        if (strcmp(array->name, name) == 0)
            return array->values;
    }
    return NULL;
}

void mb_findings_note(mb_findings *findings, const char *key, double value)
{
    json_object_set_new(findings->summary, key, mb_json_real(value));
}

void mb_findings_warn(mb_findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(findings->warnings, mb_json_string(text));
}

void mb_result_table_add(mb_result_table *table, const double *row)
{
    g_array_append_vals(table->cells, row, g_strv_length(table->columns));
}

void mb_result_table_add_status(mb_result_table *table, const double *row, const char *status)
{
    g_assert(!strpbrk(status, ",\"\n")); /* so that the cell needs no quotes */
    mb_result_table_add(table, row);
    g_ptr_array_add(table->statuses, g_strdup(status));
}

const char *mb_result_table_status(const mb_result_table *table, size_t index)
{
    return table->statuses->len ? table->statuses->pdata[index] : NULL;
}

int mb_result_column(const mb_result_table *table, const char *name)
{
    for (int i = 0; table->columns[i]; i++)
        if (strcmp(table->columns[i], name) == 0)
            return i;
    return -1;
}

size_t mb_result_table_rows(const mb_result_table *table)
{
    return table->cells->len / g_strv_length(table->columns);
}

const double *mb_result_table_row(const mb_result_table *table, size_t index)
{
    return &g_array_index(table->cells, double, index *g_strv_length(table->columns));
}
