/* Describes how a tuning run was measured, for the report's page. */
#ifndef MB_PAGES_METHODOLOGY_H
#define MB_PAGES_METHODOLOGY_H

#include "bench/report/data/results.h"

/* A paragraph for a paper on how one journal's figures were measured. Release with g_free. */
char *mb_methodology_paragraph(const mb_results *results, const mb_result_source *origin);

#endif
