/* The LaTeX form of an mb_page: report.tex, and each of its sections alone in sections/. */
#ifndef MB_PAGES_LATEX_PAGE_H
#define MB_PAGES_LATEX_PAGE_H

#include "bench/report/figures/figure.h"

typedef struct mb_latex_page mb_latex_page;

mb_latex_page *mb_latex_page_new(void);
void mb_latex_page_free(mb_latex_page *page);

/* Returns the stem of the section's file, which belongs to the page. */
const char *mb_latex_page_section(mb_latex_page *page, const char *heading);

/* These follow page.h. A paragraph begins with `lead` in bold, unless that is NULL. */
void mb_latex_page_subheading(mb_latex_page *page, const char *heading);
void mb_latex_page_paragraph(mb_latex_page *page, const char *lead, const char *text);
void mb_latex_page_code(mb_latex_page *page, const char *text);
void mb_latex_page_table(mb_latex_page *page, const mb_table *table, const char *caption);
void mb_latex_page_figure(mb_latex_page *page, const mb_figures *figures, const char *name,
                          const char *caption);

bool mb_latex_page_write(const mb_latex_page *page, const char *title, mb_output *output,
                         mb_error *error);

#endif
