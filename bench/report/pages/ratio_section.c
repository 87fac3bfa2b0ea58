#include "bench/report/pages/ratio_section.h"

#include "bench/report/figures/fixed_knobs.h"
#include "bench/report/tables/tables.h"

#include <math.h>

static void add_held(mb_table *table, const mb_timing_experiment *experiment)
{
    const mb_recorded_job *job = experiment->job;
    g_autofree char *fixed = mb_fixed_knobs_text(experiment, MB_VARIES_PAIR);
    mb_cells_job(table, job);
    const double winner = mb_candidate_ratio(job->winner, experiment->reference).value;
    mb_table_rounded(table, mb_candidate_screened(experiment->reference) ? NAN : winner, 3);
    mb_table_text(table, fixed);
}

void mb_add_ratio_section(mb_page *page, const GPtrArray *tables)
{
    if (tables->len)
        mb_page_section(page, "Ratios of times");
    for (guint i = 0; i < tables->len; i++) {
        const mb_ratio_table *ratios = tables->pdata[i];
        g_autofree char *caption = mb_ratio_table_caption(ratios);
        mb_page_table(page, ratios->table, caption);
        g_autoptr(GString) lacking = g_string_new("");
        for (guint j = 0; j < ratios->unmeasured->len; j++)
            g_string_append_printf(lacking, "%s%s", j ? "; " : "",
                                   (const char *)ratios->unmeasured->pdata[j]);
        if (lacking->len)
            mb_page_paragraph(page, "This was not measured for %s.", lacking->str);
        g_autoptr(mb_table) held =
            mb_table_new("device", "L", "winner's ratio", "held fixed", NULL);
        for (guint j = 0; j < ratios->experiments->len; j++)
            add_held(held, ratios->experiments->pdata[j]);
        g_autofree char *knobs = g_strjoinv(" × ", (char **)ratios->knobs);
        g_autofree char *conditions = g_strdup_printf("What is held fixed while %s varies, and the "
                                                      "winner's time on the scale of those ratios.",
                                                      knobs);
        mb_page_table(page, held, conditions);
    }
}
