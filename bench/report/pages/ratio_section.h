/* The section of a tuning report that gives the experiments as tables of ratios. */
#ifndef MB_PAGES_RATIO_SECTION_H
#define MB_PAGES_RATIO_SECTION_H

#include "bench/report/pages/page.h"
#include "bench/report/tables/ratio_tables.h"

/* `tables` is from mb_ratio_tables. If it is empty, there is no section. */
void mb_add_ratio_section(mb_page *page, const GPtrArray *tables);

#endif
