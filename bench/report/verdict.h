/* What a run found, in plain sentences: the choice, what mattered, and what did not. */
#ifndef MB_VERDICT_H
#define MB_VERDICT_H

#include "bench/report/family.h"

/* An array of paragraphs. */
GPtrArray *mb_verdict(const mb_family *family);

#endif
