/* A report in two forms: report.html, which needs no other file and no network, and report.tex.
 * Whatever is added goes to both. Every argument is text, never markup. */
#ifndef MB_PAGES_PAGE_H
#define MB_PAGES_PAGE_H

#include "bench/report/figures/figure.h"

typedef struct mb_page mb_page;

mb_page *mb_page_new(const char *title);
void mb_page_free(mb_page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_page, mb_page_free)

/* Start a section, which the page's contents list. It is also written alone, as
 * sections/its-heading.tex. */
void mb_page_section(mb_page *page, const char *heading);

void mb_page_subheading(mb_page *page, const char *heading);
void mb_page_paragraph(mb_page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void mb_page_warning(mb_page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A link to a file, by its path from the page's folder. It is in report.html alone. */
void mb_page_link(mb_page *page, const char *text, const char *path);

/* Text to be copied, with its lines kept. */
void mb_page_code(mb_page *page, const char *text);

/* A table of any size. In HTML it sorts by the column clicked, and LaTeX fits it to the page. */
void mb_page_table(mb_page *page, const mb_table *table, const char *caption);

/* A figure, after mb_figures_draw. If it was not drawn, the page says so. */
void mb_page_figure(mb_page *page, const mb_figures *figures, const char *name,
                    const char *caption);

/* Record that the page comes with those of the files STEM.csv that were written with it, so that
 * they go with it even from a folder without its manifest. `stems` are separated by spaces. */
void mb_page_claim(mb_page *page, mb_output *output, const char *stems);

/* While this is set, what is added goes to report.html alone. */
void mb_page_html_only(mb_page *page, bool only);

bool mb_page_write(const mb_page *page, mb_output *output, mb_error *error);

#endif
