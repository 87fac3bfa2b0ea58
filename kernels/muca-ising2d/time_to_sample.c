/* Measures the work that a multicanonical run needs for one independent sample at the critical
 * point.
 *
 * Reweighted, the mean energy is off by ⟨x⟩ / ⟨w⟩, where w = exp(−βE) / W(E) and x = w (E − ⟨E⟩).
 * If a walker's sum of x gains the variance σ² per measurement, then σ² / (⟨w⟩² Var E) measurements
 * give the error of one independent canonical sample. Sums over blocks of one relaxation time are
 * correlated with their neighbours alone, so σ² follows from S² + 2SS′. */
#include "engine/base/clock.h"
#include "engine/workload/instance.h"
#include "kernels/muca-ising2d/model.h"
#include "physics/exact/exact.h"
#include "physics/methods/time_to_error.h"

#include <math.h>

enum { FEWEST_WALKERS = 64, FEWEST_BLOCKS = 3 }; /* the first block only thermalises */
static const double GOOD_ENOUGH = 0.03;          /* a relative error that needs no more blocks */

typedef struct {
    double w, x;
} reweighted;

typedef struct {
    double block, before; /* sums of x */
    double squares, products, weight;
} walker_sums;

typedef struct {
    mb_instance *instance;
    mb_state *state;
    const mb_walk *walk;
    reweighted *bins;
    walker_sums *sums;
    double variance;       /* of the canonical energy */
    uint64_t measurements; /* per block, one after each sweep */
    uint64_t blocks;       /* measured */
} sampler;

static void reweight(sampler *self)
{
    const double beta = log(1 + G_SQRT2) / 2, sites = (double)self->walk->sites;
    const mb_thermo exact = mb_kaufman(self->walk->L, beta);
    g_autofree double *ln_weight = mb_ising_onsager_weights(self->walk->L);
    const size_t centre = (size_t)((exact.energy + 2) * sites / 4);
    for (size_t bin = 0; bin < self->walk->bins; bin++) {
        double w =
            exp(ln_weight[centre] - ln_weight[bin] - 4 * beta * ((double)bin - (double)centre));
        self->bins[bin] = (reweighted){w, w * (4 * (double)bin - (exact.energy + 2) * sites)};
    }
    self->variance = exact.specific_heat * sites / (beta * beta);
}

static bool measure_block(sampler *self, mb_error *error)
{
    const size_t walkers = self->state->walkers;
    const uint32_t *bin = mb_data(self->state, MB_WALK_BIN);
    for (uint64_t measurement = 0; measurement < self->measurements; measurement++) {
        if (!mb_instance_advance(self->instance, self->walk->sites, NULL, error) ||
            !mb_instance_save(self->instance, self->state, MB_SUMMARY, error))
            return false;
        for (size_t i = 0; i < walkers; i++) {
            self->sums[i].block += self->bins[bin[i]].x;
            self->sums[i].weight += self->bins[bin[i]].w;
        }
    }
    for (walker_sums *own = self->sums; own < self->sums + walkers; own++) {
        own->squares += own->block * own->block;
        own->products += own->block * own->before;
        own->before = own->block;
        own->block = 0;
    }
    self->blocks++;
    return true;
}

static double growth(const sampler *self, const walker_sums *own)
{
    return own->squares / (double)self->blocks + 2 * own->products / (double)(self->blocks - 1);
}

/* The error is from the scatter of the walkers. */
static mb_solution estimate(const sampler *self)
{
    const size_t walkers = self->state->walkers;
    double mean = 0, weight = 0, scatter = 0;
    for (size_t i = 0; i < walkers; i++) {
        mean += growth(self, &self->sums[i]) / (double)walkers;
        weight += self->sums[i].weight / (double)walkers;
    }
    for (size_t i = 0; i < walkers; i++)
        scatter +=
            pow(growth(self, &self->sums[i]) / mean - 2 * self->sums[i].weight / weight + 1, 2);
    const double w = weight / (double)(self->blocks * self->measurements);
    return (mb_solution){
        .work = mean / (double)self->measurements / (w * w * self->variance) *
                (double)self->walk->sites,
        .relative_error = sqrt(scatter / (double)(walkers * (walkers - 1))),
    };
}

/* It gives up as soon as it is clear that the time cannot be enough. */
static bool thermalise(sampler *self, double seconds, mb_error *error)
{
    const double start = mb_now();
    for (uint64_t measurement = 1; measurement <= self->measurements; measurement++) {
        if (!mb_instance_advance(self->instance, self->walk->sites, NULL, error))
            return false;
        double spent = mb_now() - start;
        double needed = FEWEST_BLOCKS * spent * (double)self->measurements / (double)measurement;
        if (spent > seconds / 16 && needed > seconds)
            return mb_fail(error,
                           "the walkers need about %.0f s to cross the energies often enough, and "
                           "have %.0f s" MB_REMEDY "Raise the budget, or lower L",
                           ceil(needed), floor(seconds));
    }
    return true;
}

static bool sample(sampler *self, double seconds, mb_solution *solution, mb_error *error)
{
    const double end = mb_now() + seconds;
    if (!thermalise(self, seconds, error) || !measure_block(self, error))
        return false;
    for (bool enough = false; !enough;) {
        double began = mb_now();
        if (!measure_block(self, error))
            return false;
        *solution = estimate(self);
        enough = solution->relative_error <= GOOD_ENOUGH || 2 * mb_now() - began > end;
    }
    return (solution->work > 0 && solution->relative_error < 1) ||
           mb_fail(error, "the walkers were too seldom near the critical energy" MB_REMEDY
                          "Raise the budget");
}

bool mb_ising_independent_sample(const mb_task *task, mb_solution *solution, mb_error *error)
{
    /* What is needed is a long series, so there are only as many walkers as keep the device busy.
     */
    const uint64_t busy = mb_ising_busy_walkers(task, 1, error);
    if (!busy)
        return false;
    g_autoptr(mb_problem) problem =
        mb_problem_with_walkers(task->problem, MAX(busy, FEWEST_WALKERS));
    g_autoptr(mb_state) state = mb_typical_state(problem, error);
    g_autoptr(mb_instance) instance =
        mb_instance_holding(state, task->queue, NULL, problem, task->knobs, error);
    if (!instance || !mb_instance_advance(instance, 1, NULL, error)) /* drivers may compile now */
        return false;
    const mb_walk *walk = problem->values;
    g_autofree reweighted *bins = g_new0(reweighted, walk->bins);
    g_autofree walker_sums *sums = g_new0(walker_sums, state->walkers);
    const uint64_t sweeps = (uint64_t)(mb_ising_relaxation(walk->L) / (double)walk->sites);
    sampler self = {instance, state, walk, bins, sums, .measurements = sweeps};
    reweight(&self);
    return sample(&self, task->seconds, solution, error);
}
