/* "OpenCL against CUDA", which a report has only if it covers a run of `muca-bench cuda`. */
#ifndef MB_PAGES_CUDA_SECTION_H
#define MB_PAGES_CUDA_SECTION_H

#include "bench/report/data/results.h"
#include "bench/report/pages/page.h"

/* Add the section to the page, and publish its tables. */
bool mb_add_cuda_section(mb_page *page, const mb_results *results, mb_output *output,
                         mb_error *error);

/* Its table of times and its findings, for the terminal. */
void mb_append_cuda_section(GString *text, const mb_results *results);

#endif
