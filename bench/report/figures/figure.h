/* Figures. Each is figures/NAME.csv, a gnuplot script figures/NAME.gp that needs nothing else, and
 * the NAME.svg, NAME.pdf and NAME.png that the script draws.
 *
 * The script is the figure's variables, then plot/setup.gp, then a loop over the formats around
 * plot/style.gp and the figure's own part. So that part sets no terminal or output, and holds no
 * data block or macro. Those two files say what it can use; `data` is the name of its data file. */
#ifndef MB_FIGURES_FIGURE_H
#define MB_FIGURES_FIGURE_H

#include "bench/report/tables/table.h"

typedef struct {
    const char *name;     /* the stem of its files: letters, digits, '-' and '_' */
    const char *script;   /* its own part: embedded files, separated by spaces: "plot/curves.gp" */
    const mb_table *data; /* read it by column number, or with column('name') */
    /* An object of gnuplot variables, or NULL: numbers, booleans (1 or 0), strings, and arrays of
     * these, which count from 1. Draw a user's text only from here, and `noenhanced`. */
    const json_t *variables;
    int columns; /* of a journal's page, 1 or 2; 0 means 1 */
    /* Whether it is a chart of panels. Then plot/layout.gp sizes it, and its own part draws one
     * panel, after plot/panel.gp. */
    bool panels;
    /* Room for a key under the plot: the number of entries, and the characters of the longest. */
    int key_entries, key_length;
    const mb_table *curves; /* more data, for figures/NAME-curves.csv, or NULL */
} mb_figure;

typedef struct mb_figures mb_figures;

/* The figures of one output. `columns` is 1 or 2 to size them all so, or else 0. */
mb_figures *mb_figures_new(mb_output *output, int columns);
void mb_figures_free(mb_figures *figures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_figures, mb_figures_free)

/* What is not drawn by the mb_now `until` is left undrawn, with a notice. 0 sets no limit. */
void mb_figures_limit(mb_figures *figures, double until);

/* The size that a figure gets if it asks for this one. */
int mb_figures_columns(const mb_figures *figures, int columns);

/* Write a figure's data and script, and free the names of its images. Nothing is kept of `figure`.
 */
bool mb_figures_add(mb_figures *figures, const mb_figure *figure, mb_error *error);

/* Run the scripts, several at a time. What cannot be drawn, because gnuplot or its cairo terminals
 * are missing, or because a script fails, gets a notice on standard error. That is no failure. */
bool mb_figures_draw(mb_figures *figures, mb_error *error);

/* The text of a drawn figure's SVG, or NULL. Release with g_free. */
char *mb_figures_svg(const mb_figures *figures, const char *name);

typedef struct {
    double width, height; /* in inches */
    int panel_rows;       /* which are all equally high */
} mb_figure_size;

/* The size of a figure's PDF. All is 0 if there is none. */
mb_figure_size mb_figures_pdf_size(const mb_figures *figures, const char *name);

#endif
