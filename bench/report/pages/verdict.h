/* What a run found, in plain sentences: the choice, what mattered, and what did not. */
#ifndef MB_PAGES_VERDICT_H
#define MB_PAGES_VERDICT_H

#include "bench/report/data/device_jobs.h"

/* An array of paragraphs. */
GPtrArray *mb_verdict_paragraphs(const mb_device_jobs *device_jobs);

#endif
