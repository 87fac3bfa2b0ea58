#include "kernels/spinglass/tempering.h"

#include "kernels/spinglass/ladder.h"

#include <math.h>

static const double LOWEST_SWAP_RATE = 0.005;

/* Of one sample, from the hot end on. */
static size_t configurations_of(const mb_canonical_model *model)
{
    return MB_GLASS_REPLICAS * (model->rungs - mb_glass_hot_end(model->ladder, model->rungs));
}

/* A sample is slow until it has made a round trip for each configuration. Some are far harder than
 * the rest, and k of n that are off by twice the samples' spread move a mean by 2k/√n errors. */
bool mb_glass_has_enough_round_trips(const mb_canonical_model *model, bool before_measuring)
{
    const uint64_t *sweeps = mb_data(model->state, MB_GLASS_SWEEPS_FIELD);
    const uint32_t *trips = mb_data(model->state, MB_GLASS_TRIPS_FIELD);
    const double measured = (double)*sweeps / (double)model->chains;
    const double share = before_measuring ? 1 - measured / (double)model->state->step : 1;
    const double configurations = (double)configurations_of(model);
    size_t slow = 0;
    for (size_t chain = 0; chain < model->chains; chain++)
        slow += share * trips[chain] < configurations;
    return model->rungs == 1 || (double)slow <= sqrt((double)model->chains) / 4;
}

bool mb_glass_is_blocked(const mb_canonical_model *model)
{
    enum { MISSED = 3 }; /* so that a few tries prove nothing */
    const uint64_t *swaps = mb_data(model->state, MB_GLASS_SWAPS_FIELD);
    const uint64_t *tries = mb_data(model->state, MB_GLASS_TRIES_FIELD);
    for (size_t t = mb_glass_hot_end(model->ladder, model->rungs); t + 1 < model->rungs; t++)
        if ((double)(swaps[t] + MISSED) < LOWEST_SWAP_RATE * (double)tries[t])
            return true;
    return false;
}

static void report_swaps(const mb_canonical_model *model, mb_findings *findings)
{
    const uint64_t *swaps = mb_data(model->state, MB_GLASS_SWAPS_FIELD);
    const uint64_t *tries = mb_data(model->state, MB_GLASS_TRIES_FIELD);
    const size_t hot_end = mb_glass_hot_end(model->ladder, model->rungs);
    mb_result_table *table =
        mb_findings_add_table(findings, "swaps", "beta,next_beta,tries,swap_rate");
    double lowest = NAN;
    for (size_t t = 0; t + 1 < model->rungs; t++) {
        double tried = (double)tries[t];
        double rate = (double)swaps[t] / tried;
        mb_result_table_add(table, (double[]){model->ladder[t], model->ladder[t + 1], tried, rate});
        lowest = t < hot_end ? lowest : fmin(lowest, rate);
    }
    mb_findings_note(findings, "lowest_swap_rate", lowest);
}

static void report_trips(const mb_canonical_model *model, mb_findings *findings)
{
    const uint32_t *trips = mb_data(model->state, MB_GLASS_TRIPS_FIELD);
    mb_result_table *table = mb_findings_add_table(findings, "round_trips", "walker,round_trips");
    double all = 0;
    for (size_t chain = 0; chain < model->chains; chain++) {
        mb_result_table_add(table, (double[]){(double)chain, trips[chain]});
        all += trips[chain];
    }
    double steps = (double)model->state->step * (double)(configurations_of(model) * model->chains);
    mb_findings_note(findings, "round_trips_seen", all);
    mb_findings_note(findings, "round_trip_steps", all > 0 ? steps / all : NAN);
}

void mb_glass_report_tempering(const mb_canonical_model *model, mb_findings *findings)
{
    if (model->rungs == 1)
        return;
    report_swaps(model, findings);
    report_trips(model, findings);
}
