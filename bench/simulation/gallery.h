/* The figures of a simulation, from the CSV files of its folder. */
#ifndef MB_GALLERY_H
#define MB_GALLERY_H

#include "bench/report/figure.h"

typedef struct {
    const char *folder;
    const json_t *record;
    mb_figures *figures;
    json_t *captions; /* by the figure's name, in the page's order */
} mb_gallery;

/* Add every figure for which there is data, with its caption. */
bool mb_gallery_fill(const mb_gallery *self, mb_error *error);

/* The numbers of NAME.csv, which has the column `key`; NULL if there are none. */
mb_table *mb_gallery_table(const mb_gallery *self, const char *name, const char *key, int digits);

#endif
