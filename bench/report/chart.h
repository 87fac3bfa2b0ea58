/* A figure of series of points with error bars, as plot/axes.gp and the scripts after it expect. */
#ifndef MB_CHART_H
#define MB_CHART_H

#include "bench/report/figure.h"
#include "bench/report/results.h"

/* All baselines share one entry in the key, and so do all floors. */
typedef enum { MB_MAIN_SERIES, MB_BASELINE_SERIES, MB_FLOOR_SERIES } mb_series_kind;

typedef struct mb_chart mb_chart;

/* `x_name` and `y_name` head the data's columns. */
mb_chart *mb_chart_new(const char *x_name, const char *y_name);
void mb_chart_free(mb_chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_chart, mb_chart_free)

/* Set a variable of the script, taking the reference. */
void mb_chart_set(mb_chart *chart, const char *name, json_t *value);

/* Begin a series. Styles count from 1. A series without points is left out. */
void mb_chart_series(mb_chart *chart, const char *title, mb_series_kind kind, int style);

/* Add a point, unless its value is missing. `remark` says what was run; `odd` rings the point. */
void mb_chart_point(mb_chart *chart, double x, mb_estimate y, const char *remark, bool odd);

bool mb_chart_empty(const mb_chart *chart);

/* Add the chart to the figures. `figure` gives its name, script and aspect, and its size unless
 * that is 0, when the key decides. `heading` goes above the plot, and may be "". */
bool mb_chart_add(mb_chart *chart, mb_figures *figures, mb_figure figure, const char *heading,
                  mb_error *error);

#endif
