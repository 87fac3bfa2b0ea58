/* Which subfolder of a study holds which problem. A listing has the members of MB_STUDY_FILE. */
#ifndef MB_SESSION_STUDY_LISTING_H
#define MB_SESSION_STUDY_LISTING_H

#include "bench/config/config.h"

/* A new listing for this config, with the runs of `earlier`, which may be NULL. */
json_t *mb_study_listing(const mb_config *config, const json_t *earlier);

/* The name of the problem's subfolder, which the listing owns. It is that of the listed run with
 * the same values of the `varied` settings, or else a new one, such as "L8-q10". */
const char *mb_study_listing_enter(json_t *listing, json_t *problem);

/* The problem's values of the `varied` settings, as a new object. */
json_t *mb_study_listing_varied(const json_t *listing, const json_t *problem);

#endif
