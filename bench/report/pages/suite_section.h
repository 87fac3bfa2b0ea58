/* What a report says of a suite. Each function does nothing if the suite has no problems. */
#ifndef MB_PAGES_SUITE_SECTION_H
#define MB_PAGES_SUITE_SECTION_H

#include "bench/report/data/suite.h"
#include "bench/report/pages/page.h"

/* For the terminal. */
void mb_suite_append(const mb_suite *suite, GString *text);

/* Write tables/suite, suite-rates and suite-scores. */
bool mb_suite_publish(const mb_suite *suite, mb_output *output, mb_error *error);

void mb_add_suite_section(mb_page *page, const mb_suite *suite);

#endif
