/* What `scale` has measured, and its files. */
#ifndef MB_PAGES_SCALING_REPORT_H
#define MB_PAGES_SCALING_REPORT_H

#include "bench/config/config.h"

enum { MB_MOST_ROUNDS = 100 };

/* One count of devices, with the config's walkers in all (strong) or on each (weak). */
typedef struct {
    bool weak;
    size_t devices;
    int64_t walkers;
    uint64_t steps;
    json_t *rank_devices;                 /* as mb_session's `devices` */
    double ns[MB_MOST_ROUNDS];            /* per unit of work, on the wall */
    double kernel_s, reduction_s, wall_s; /* summed over the rounds */
} mb_scaling_point;

typedef struct {
    const mb_config *config;
    size_t rounds, count;
    mb_scaling_point *points; /* the first is one device, which both kinds start from */
    bool mixed;               /* the devices are not all alike */
} mb_scaling;

/* Print the table, and write the record, the table, the figures and the page. */
bool mb_scaling_report(const mb_scaling *scaling, const char *folder, mb_error *error);

#endif
