/* The text, summary rows and figures of a Wang-Landau run. */
#include "physics/methods/figures.h"
#include "physics/methods/wang-landau/private.h"

static const mb_summary_row rows[] = {
    {"runs", .label = "independent runs"},
    {"windows", .label = "energy windows"},
    {"halvings", .label = "halvings of ln f"},
    {"switch_steps", .label = "steps before 1/t"},
    {"last_ln_f", "last ln f", .digits = 3},
    MB_DENSITY_ROWS,
    {"drift_sigma", "drift of ln g / error", .digits = 3},
    {.key = "coexistence"},
    {0},
};

static const mb_method_figure figures[] = {
    MB_DENSITY_FIGURES,
    {"accuracy", "accuracy", "updates", MB_WHOLE_TABLE, .key_entries = 2, .key_length = 17,
     .caption = "The error of ln g as the run went on and, where that is known, its deviation from "
                "the exact density of states."},
    {"schedule", "schedule", "updates", MB_WHOLE_TABLE, .key_length = 10,
     .caption = "What each visit added to ln g."},
    {0},
};

static char *paragraph(const json_t *record, const json_t *problem, const json_t *results)
{
    if (!json_object_get(results, "last_ln_f"))
        return NULL;
    return g_strdup_printf(
        "The density of states was found with muca-bench %s by Wang-Landau sampling, with %.0f "
        "walkers and the generator Philox4x32-%.0f, in %.0f independent runs of %.0f energy "
        "windows each. ln f was halved %.0f times at a flat histogram%s, down to %.2g. Each walker "
        "made %.3g steps. Errors are one standard error, by the jackknife over the runs.",
        mb_text(record, "version"), mb_real(problem, "walkers"), mb_real(problem, "rounds"),
        mb_real(results, "runs"), mb_real(results, "windows"), mb_real(results, "halvings"),
        json_object_get(results, "switch_steps") ? " and then fell as 1/t" : "",
        mb_real(results, "last_ln_f"), mb_real(record, "steps"));
}

const mb_method_report mb_wl_report = {
    "wang-landau", MB_DENSITY_TABLES " accuracy.csv drift.csv estimates.csv schedule.csv", rows,
    figures, .paragraph = paragraph};
