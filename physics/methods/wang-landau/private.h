/* What the files of the Wang-Landau method share.
 *
 * The walkers of one window in one run are a *team*: walker w is in team w mod (runs × windows),
 * which is run × windows + window. Between segments a team's tables are merged into one. */
#ifndef MB_WANG_LANDAU_PRIVATE_H
#define MB_WANG_LANDAU_PRIVATE_H

#include "physics/density_of_states/drift.h"
#include "physics/methods/wang-landau/wang_landau.h"

/* Steps are per walker. Checkpoints store this as it is, so every member has eight bytes. */
typedef struct {
    uint64_t steps;    /* at the end of the segment under way */
    uint64_t halvings; /* of ln f */
    uint64_t switched; /* the step from which ln f follows 1/t, or 0 */
    uint64_t uneven;   /* the teams that have not been flat in this stage */
    double ln_f;
    double last_error;                 /* of ln g with its bias, when the target was last checked */
    uint64_t older_steps, newer_steps; /* when those two estimates were made, or 0 */
} mb_wl_progress;

typedef struct {
    const mb_wl_model *model;
    const mb_problem *problem;
    const mb_wl_values *settings;
    mb_state *state;
    mb_wl_view view;
    mb_spectrum spectrum;
    size_t runs, teams;

    /* The schedule is 1/t. Then only a team's first walker counts its visits, and one to every bin
     * will do for flat: many walkers together would cover their window at once, however wrong ln g
     * is. */
    bool inverse_time;

    /* The rest lies in the checkpoint. */
    mb_wl_progress *progress;
    int64_t *ln_g;         /* [team][place], in the finest unit, as of the last merge */
    uint64_t *visits;      /* [team][place], in this stage */
    uint8_t *flat;         /* per team: it has been flat in this stage */
    double *older, *newer; /* [run][bin]: the last two estimates */
    GArray *schedule;      /* of doubles: the rows of that table */
    GArray *estimates;     /* the same */
} mb_wl;

/* Whether each walker deposits only its share of ln f, as if the team had one table. A walker that
 * is driven off by its own deposits biases ln g, but while ln f is large that is needed, or the
 * team overshoots. */
static inline bool mb_wl_shares(const mb_wl *self)
{
    return self->progress->ln_f <= 0x1p-7;
}

/* merge.c */

/* Give each walker its team's table, in the finest unit that cannot overflow in `steps` steps. */
void mb_wl_distribute(mb_wl *self, uint64_t steps);
/* Add ln f times the mean of its walkers' visits since then to each team's table. */
void mb_wl_merge(mb_wl *self);
/* Mark the teams that are flat now, and count the others. */
size_t mb_wl_uneven_teams(mb_wl *self);
/* Each run's ln g, [run][bin], from its windows; it is 0 in bin 0. Release with g_free. */
double *mb_wl_join(const mb_wl *self);

/* estimate.c */

/* Keep the present estimate, as the newer of the two and in the table. */
void mb_wl_keep_estimate(mb_wl *self);

/* From the change since the older estimate. Without one, all but the error is NaN. */
mb_drift mb_wl_quality_of(const mb_wl *self);

/* Add the tables `dos`, `weights`, `estimates`, `drift`, `thermo` and `distributions`. */
void mb_wl_add_estimates(const mb_wl *self, mb_findings *findings);

extern const mb_method_report mb_wl_report;

#endif
