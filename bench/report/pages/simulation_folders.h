/* What `report` makes of the folders of simulations and studies. */
#ifndef MB_PAGES_SIMULATION_FOLDERS_H
#define MB_PAGES_SIMULATION_FOLDERS_H

#include "bench/report/data/filter.h"

/* `words` ends with NULL, and each is such a folder or LABEL=DIR. Without labels, a filter or an
 * `out`, each folder's own pages are rebuilt. Several folders are also joined in one page.
 * `columns` is as for mb_figures_new. */
bool mb_report_simulations(const char *const *words, const mb_filter *filter, const char *out,
                           int columns, mb_error *error);

#endif
