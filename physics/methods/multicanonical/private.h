/* What the parts of the multicanonical method share. */
#ifndef MB_MULTICANONICAL_PRIVATE_H
#define MB_MULTICANONICAL_PRIVATE_H

#include "physics/methods/multicanonical/cudamuca.h"
#include "physics/methods/multicanonical/muca.h"
#include "physics/statistics/jackknife.h"

#define MB_MUCA_FLATNESS 0.2 /* where `flatness: auto` asks for a flat histogram */

enum { MB_MUCA_TAUS_TO_RESOLVE = 5 }; /* a far shorter production reads τ as half of its length */

/* What the segment under way is for; MB_IDLE if there is none to take in, as at the end. The values
 * are stored in checkpoints. */
enum { MB_UNSTARTED, MB_SETTLING, MB_ITERATING, MB_THERMALISING, MB_PRODUCING, MB_BLOCK, MB_IDLE };

/* Steps are per walker. Checkpoints store this as it is, so every member has eight bytes. */
typedef struct {
    uint64_t phase;
    uint64_t given_weights, converged; /* booleans */
    uint64_t iterations;
    mb_cudamuca_schedule schedule; /* both methods use its `thermalisation` and `steps` */

    /* Counted from the end of the iteration. */
    uint64_t position;         /* at the end of the segment under way */
    uint64_t begin, half, end; /* of production */
    uint64_t early_steps;      /* in the copy of the tallies that stands for the first half */
    double last_error;         /* of ln g, when the target was last checked */

    uint64_t passages;      /* from one end of the range to the other, of all walkers */
    uint64_t watched_steps; /* summed over the walkers that had been seen at an end */
} mb_muca_progress;

typedef struct {
    mb_muca_model model;
    const mb_muca_values *settings;
    bool cudamuca;
    bool cut_below, cut_above; /* the window leaves out reachable bins there */
    mb_groups groups;
    size_t columns; /* of the tally */

    /* The rest lies in the checkpoint. */
    mb_muca_progress *progress;
    double *ln_w;
    double *faded;   /* all iterations' transitions, older ones weighted less; [bin][move] */
    uint64_t *early; /* like the tally */
    double *moments; /* [group][bin][moment], or NULL */
    uint64_t *order_interval; /* the steps between two samples of those */
    uint8_t *last_end; /* per walker: 0 for none yet, 1 for the low end, 2 for the high end */
    GArray *lengths, *weights, *histograms; /* the history */
} mb_muca;

/* muca.c */
size_t mb_muca_group_cells(const mb_muca *self);
bool mb_muca_windowed(const mb_muca *self);
/* Add the tally's histogram and the weights to the history. */
mb_muca_record mb_muca_record_tally(mb_muca *self);
/* The same for any histogram, with the lengths in the schedule. */
mb_muca_record mb_muca_record_histogram(mb_muca *self, const uint64_t *histogram);
/* The steps of each walker that a histogram holds, or 0 if that is no whole number. */
uint64_t mb_muca_steps_in(const mb_muca *self, const uint64_t *histogram);

/* findings.c */
void mb_muca_analyse(const void *method, mb_findings *findings);

/* weight_iteration.c */
mb_segment mb_muca_iterate(mb_muca *self);
/* The setting `flatness`, with a number in place of `auto`. */
double mb_muca_flatness(const mb_muca_values *settings);

/* walker_count.c */
uint64_t mb_muca_default_walkers(mb_muca_cost cost, const mb_muca_values *settings);
bool mb_muca_split_steps(const void *method, mb_step_split *split);

/* lengths.c */

/* Set the first lengths of thermalisation and production. */
void mb_muca_plan_lengths(mb_muca *self);
/* At the end of production, extend it or begin it anew if the settings or the checks call for that.
 */
void mb_muca_review_lengths(mb_muca *self);
/* Adopt the lengths that a resumed run gives, when `position` is what the walkers have done. */
bool mb_muca_change_lengths(mb_muca *self, const mb_checkpoint *checkpoint, mb_error *error);
/* Note the tallies so far as the first half of production. */
void mb_muca_keep_first_half(mb_muca *self);

/* production.c */
mb_segment mb_muca_begin_production(mb_muca *self);
mb_segment mb_muca_produce(mb_muca *self);
uint64_t mb_muca_probe_interval(const mb_muca *self);

/* cudamuca_blocks.c */
mb_segment mb_muca_begin_blocks(mb_muca *self);
mb_segment mb_muca_produce_blocks(mb_muca *self);
bool mb_muca_change_blocks(mb_muca *self, mb_segment *under_way, mb_error *error);

/* estimate.c */

/* Counts by group, and their sum. */
typedef struct {
    const mb_muca *muca;
    const uint64_t *counts, *less; /* both like the tally; `less` is subtracted, and may be NULL */
    double *total;
} mb_muca_sample;

mb_muca_sample mb_muca_sample_of(const mb_muca *self, const uint64_t *counts, const uint64_t *less);
void mb_muca_sample_clear(mb_muca_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_muca_sample, mb_muca_sample_clear)

/* Two mb_estimators of a sample, with a value per bin. ln g is normalised, and NaN throughout if
 * the counts do not determine it. */
void mb_muca_ln_g(const void *sample, size_t omitted, double *ln_g);
void mb_muca_shares(const void *sample, size_t omitted, double *shares);

/* The root mean square of the errors of ln g from production so far; NaN if it is not yet
 * determined. */
double mb_muca_error(const mb_muca *self);

/* What the analysis needs of a sample, which may be NULL if there is no ln g. */
mb_density mb_muca_density(const mb_muca *self, const mb_muca_sample *sample);

/* diagnostics.c */

typedef struct {
    double halves_sigma, balance_sigma;
    double tau;             /* of the energy, in steps; too low unless production is much longer */
    bool tau_is_unresolved; /* neither the model nor production gives it */
    enum { MB_SETTLED, MB_HALVES_DIFFER, MB_UNBALANCED, MB_SHORTER_THAN_TAU } equilibrium;
} mb_muca_checks;

mb_muca_checks mb_muca_check(const mb_muca_sample *sample);

/* Add the checks to the findings, and withhold the results if they fail. */
void mb_muca_diagnose(const mb_muca_sample *sample, mb_findings *findings);

extern const mb_method_report mb_muca_report;

#endif
