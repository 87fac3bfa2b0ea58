/* The page of a study, with its figures. */
#ifndef MB_PAGES_STUDY_PAGE_H
#define MB_PAGES_STUDY_PAGE_H

#include "bench/report/data/study.h"
#include "bench/report/figures/figure.h"

#define MB_STATISTICAL_ERRORS                                                                   \
  "Errors are statistical only. Corrections to scaling can shift a fit by more, so see how it " \
  "changes with the smallest size, in fits.csv."

/* What a reader of the results must know, as sentences: which runs failed, are unfinished or are
 * left out of the analysis, and which are not independent. */
GPtrArray *mb_study_warnings(const mb_study *study);

bool mb_study_page_write(const mb_study *study, mb_figures *figures, mb_output *output,
                         mb_error *error);

#endif
