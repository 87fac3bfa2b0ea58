/* What the parts of the ladder method share. */
#ifndef MB_LADDER_PRIVATE_H
#define MB_LADDER_PRIVATE_H

#include "physics/density_of_states/ln_g_sample.h"
#include "physics/methods/ladder/ladder.h"

enum { MB_LADDER_GROUPS = 32 }; /* by default */

/* What the segment under way is for. The values are stored in checkpoints. */
enum { MB_LADDER_UNSTARTED, MB_LADDER_SETTLING, MB_LADDER_PILOT, MB_LADDER_BUILT };

/* Steps are per walker. Checkpoints store this as it is, so every member has eight bytes. */
typedef struct {
    uint64_t phase;
    uint64_t pilot_steps; /* both of its segments */

    /* Counted from the end of the pilot. */
    uint64_t position;         /* at the end of the segment under way */
    uint64_t begin, half, end; /* of production */
    uint64_t early_steps;      /* in the copy of the tally that stands for the first half */
    double last_error;         /* of ln g, when production was last reviewed */
} mb_ladder_progress;

typedef struct {
    mb_ladder_model model;
    const mb_ladder_values *settings;
    mb_groups groups;

    /* The rest lies in the checkpoint. */
    mb_ladder_progress *progress;
    uint64_t *early; /* like the tally */
} mb_ladder;

/* rungs.c */

double mb_ladder_beta(const mb_ladder *self, uint32_t rung);
/* Give the walkers their rungs: evenly for the pilot, and then as its tally suggests. */
void mb_ladder_space_evenly(const mb_ladder *self);
void mb_ladder_space_by_pilot(const mb_ladder *self);

/* lengths.c */

uint64_t mb_ladder_fewest_walkers(mb_ladder_scales scales);
/* The steps of each of the pilot's two segments. */
uint64_t mb_ladder_pilot_steps(mb_ladder_scales scales);
/* The steps that `thermalisation: auto` begins with. */
uint64_t mb_ladder_thermalisation(mb_ladder_scales scales, uint64_t walkers);
void mb_ladder_plan_lengths(mb_ladder *self);
/* Plan the next segment after the pilot. At the end of production, first extend that or begin it
 * anew, if the target or the checks call for it. */
mb_segment mb_ladder_produce(mb_ladder *self);
/* The members of mb_method of the same names. */
bool mb_ladder_resume(void *method, const mb_checkpoint *kept, mb_segment *under_way,
                      mb_error *error);
bool mb_ladder_split_steps(const void *method, mb_step_split *split);

/* findings.c */

/* What production has given so far. */
typedef struct {
    mb_ln_g_sample sample;
    double *moments;
    mb_density density; /* it points to the others */
} mb_ladder_estimate;

void mb_ladder_estimate_init(mb_ladder_estimate *estimate, const mb_ladder *self);
void mb_ladder_estimate_clear(mb_ladder_estimate *estimate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_ladder_estimate, mb_ladder_estimate_clear)

/* The RMS difference of ln g between the two parts of production, over its error; NaN if one of
 * them does not link all energies. Neighbouring bins move together, so the limit is about three
 * standard deviations of one number. */
double mb_ladder_halves_sigma(const mb_ladder *self);
enum { MB_LADDER_SIGMA_LIMIT = 3 };

void mb_ladder_analyse(const void *method, mb_findings *findings);

extern const mb_method_report mb_ladder_report;

#endif
