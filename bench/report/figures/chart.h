/* A figure of panels, each with series of points with error bars, a key and a note.
 * plot/layout.gp and the scripts after it draw it. */
#ifndef MB_FIGURES_CHART_H
#define MB_FIGURES_CHART_H

#include "bench/report/data/results.h"
#include "bench/report/figures/figure.h"

/* A panel's baselines share one entry in its key, and so do its floors. */
typedef enum { MB_MAIN_SERIES, MB_BASELINE_SERIES, MB_FLOOR_SERIES } mb_series_kind;

/* What a panel draws: curves over a logarithmic x axis, a search's staircases, or ratios in rows.
 */
typedef enum { MB_CURVES, MB_STAIRCASES, MB_ROWS } mb_chart_form;

typedef struct {
    double x; /* with MB_ROWS, the row's number, from 1 */
    mb_estimate y;
    /* What was run, or NULL. The marker tells whether it is a screening time, or the winner's. */
    const mb_recorded_job *job;
    const json_t *candidate;
} mb_point;

typedef struct mb_chart mb_chart;

/* `x_name` and `y_name` head the data's columns, and the labels go on the axes. */
mb_chart *mb_chart_new(mb_chart_form form, const char *x_name, const char *x_label,
                       const char *y_name, const char *y_label);
void mb_chart_free(mb_chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_chart, mb_chart_free)

/* Draw a line across the curves at y = 1. */
void mb_chart_mark_one(mb_chart *chart);

/* Draw a ring around each winner's point. */
void mb_chart_ring_winners(mb_chart *chart);

/* With MB_ROWS: head the names of the groups and of their rows, and add a group with a row for
 * each member of the array `values`. */
void mb_chart_name_rows(mb_chart *chart, const char *groups_name, const char *rows_name);
void mb_chart_add_rows(mb_chart *chart, const char *group, const json_t *values);

/* Begin a panel. Its note says what is held fixed, a paragraph to a line. The heading may be "". A
 * panel without points is left out. */
void mb_chart_panel(mb_chart *chart, const char *heading, const char *note);

/* Begin a series. Styles count from 1. A series without points is left out, and one with the title
 * "" is left out of the key. */
void mb_chart_series(mb_chart *chart, const char *title, mb_series_kind kind, int style);

/* Add a point, unless its value is missing. */
void mb_chart_point(mb_chart *chart, mb_point point);

bool mb_chart_empty(const mb_chart *chart);

/* What the markers and bars mean, as sentences for a caption. Release with g_free. */
char *mb_chart_legend(const mb_chart *chart);

/* Add the chart to the figures. Its script keeps a copy of the caption. */
bool mb_chart_add(mb_chart *chart, mb_figures *figures, const char *name, const char *caption,
                  mb_error *error);

#endif
