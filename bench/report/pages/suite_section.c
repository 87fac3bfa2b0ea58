#include "bench/report/pages/suite_section.h"

#include "bench/report/tables/suite_tables.h"
#include "bench/text/prose.h"

static const struct {
    const char *name, *caption;
    mb_table *(*make)(const mb_suite *suite);
    bool compares; /* it says nothing new of a single device */
} tables[] = {
    {"suite-scores",
     "The scores. A score is the weighted geometric mean of a device's speeds, each divided by the "
     "reference's. Its interval includes the estimated noise between runs, but not the chance that "
     "another search finds a faster variant.",
     mb_suite_scores_table, true},
    {"suite", "The winners' times in ns. Workloads do different work, so compare along rows only.",
     mb_suite_times_table, true},
    {"suite-rates",
     "The winners' times and rates. G/s is 10⁹ units of work per second. GB/s is the data that the "
     "algorithm reads and writes, much of which may stay in caches.",
     mb_suite_rates_table, false},
};

static bool is_shown(const mb_suite *suite, size_t table)
{
    return suite->devices->len > (tables[table].compares ? 1U : 0U);
}

static char *reference_sentence(const mb_suite *suite)
{
    return suite->devices->len > 1
               ? g_strdup_printf("The reference is %s, whose score is 1. Higher is faster.",
                                 mb_suite_device_at(suite, suite->reference)->name)
               : g_strdup("A score needs a reference: give `muca-bench report` the suite runs of "
                          "several devices.");
}

void mb_suite_append(const mb_suite *suite, GString *text)
{
    if (!suite->problems->len)
        return;
    for (size_t i = G_N_ELEMENTS(tables); i-- > 0;) {
        if (!is_shown(suite, i) || tables[i].compares != (suite->devices->len > 1))
            continue;
        g_autoptr(mb_table) table = tables[i].make(suite);
        mb_append_wrapped(text, tables[i].caption);
        g_string_append_c(text, '\n');
        mb_table_append_fitted(table, text);
        g_string_append_c(text, '\n');
    }
    g_autofree char *reference = reference_sentence(suite);
    mb_append_wrapped(text, reference);
    for (guint i = 0; i < suite->notes->len; i++)
        mb_append_wrapped(text, suite->notes->pdata[i]);
    g_string_append_c(text, '\n');
}

bool mb_suite_publish(const mb_suite *suite, mb_output *output, mb_error *error)
{
    for (size_t i = 0; suite->problems->len && i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(mb_table) table = tables[i].make(suite);
        if (!mb_table_publish(table, output, tables[i].name, error))
            return false;
    }
    return true;
}

void mb_add_suite_section(mb_page *page, const mb_suite *suite)
{
    if (!suite->problems->len)
        return;
    mb_page_section(page, "Suite");
    g_autofree char *reference = reference_sentence(suite);
    mb_page_paragraph(page, "%s", reference);
    for (guint i = 0; i < suite->notes->len; i++)
        mb_page_warning(page, "%s", (const char *)suite->notes->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(mb_table) table = is_shown(suite, i) ? tables[i].make(suite) : NULL;
        if (table)
            mb_page_table(page, table, tables[i].caption);
    }
}
