/* A figure of estimates and curves in one panel, which plot/series.gp draws. It has *series*, each
 * with a colour and an entry in the key, and these consist of *pieces*. */
#ifndef MB_FIGURES_XY_PLOT_H
#define MB_FIGURES_XY_PLOT_H

#include "bench/report/figures/figure.h"
#include "physics/finite_size/curves.h"

typedef enum {
    MB_BAND_PIECE,  /* a curve in a band of its error */
    MB_LINE_PIECE,  /* a thin line */
    MB_EXACT_PIECE, /* a dashed black line */
    MB_POINT_PIECE, /* markers with bars */
    MB_OPEN_PIECE,  /* the same with open markers */
    MB_MARK_PIECE,  /* black rings with bars in both directions */
} mb_piece_kind;

typedef enum { MB_LINEAR_AXES, MB_LOGARITHMIC_X, MB_LOGARITHMIC_AXES } mb_axes_scale;

typedef struct {
    const char *x_label, *y_label; /* as gnuplot's enhanced text */
    bool plain_y_label;            /* it is a user's text instead */
    mb_axes_scale scale;           /* a logarithmic x axis has its tics at the points */
    double from, to;               /* the part of x that is shown; all of it unless from < to */
} mb_xy_axes;

typedef struct mb_xy_plot mb_xy_plot;

mb_xy_plot *mb_xy_plot_new(mb_xy_axes axes);
void mb_xy_plot_free(mb_xy_plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_xy_plot, mb_xy_plot_free)

/* Begin a series. Styles count from 1, and 0 is grey. One without points, or with the title "", is
 * left out of the key. */
void mb_xy_series(mb_xy_plot *plot, const char *title, int style);

/* Begin a piece of that series. */
void mb_xy_piece(mb_xy_plot *plot, mb_piece_kind kind);

/* Add a point to that piece. A line's points come by rising x, and an unknown one leaves a gap. */
void mb_xy_point(mb_xy_plot *plot, double x, mb_with_error y);
void mb_xy_mark(mb_xy_plot *plot, mb_with_error x, mb_with_error y);

/* Whether no point lies in the part that is shown. */
bool mb_xy_plot_empty(const mb_xy_plot *plot);

/* Add it to the figures. `estimates` may be NULL. Otherwise that table, of x, y and the error, is
 * the figure's NAME.csv, from which its markers are drawn, and the rest is in NAME-curves.csv. */
bool mb_xy_plot_add(const mb_xy_plot *plot, const mb_table *estimates, mb_figures *figures,
                    const char *name, const char *heading, mb_error *error);

#endif
