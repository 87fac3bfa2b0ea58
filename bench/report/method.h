#ifndef MB_METHOD_H
#define MB_METHOD_H

#include "bench/report/results.h"

/* A paragraph for a paper on how one journal's figures were measured. Release with g_free. */
char *mb_method_paragraph(const mb_results *results, const mb_origin *origin);

#endif
