/* Distributes each team's table of ln g to its walkers, merges their updates, and joins the windows
 * of a run. */
#include "physics/density_of_states/flatness.h"
#include "physics/methods/wang-landau/private.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SHIFT = 31 };

/* A team's window, with places for bins. */
static mb_spectrum window_of(const mb_wl *self, size_t team)
{
    const mb_windows windows = self->view.windows;
    size_t start = mb_window_start(windows, team % windows.count);
    return (mb_spectrum){.bins = windows.width, .open = self->spectrum.open + start};
}

/* The largest difference that a move can meet. */
static int64_t steepest(const mb_wl *self)
{
    int64_t most = 0;
    for (size_t team = 0; team < self->teams; team++) {
        const mb_spectrum window = window_of(self, team);
        const int64_t *ln_g = self->ln_g + team * window.bins;
        for (size_t from = 0; from < window.bins; from++)
            for (size_t to = from + 1; to <= from + self->spectrum.reach && to < window.bins; to++)
                if (window.open[from] && window.open[to])
                    most = MAX(most, llabs(ln_g[to] - ln_g[from]));
    }
    return most;
}

static uint32_t walker_entry(const mb_wl *self, size_t cell)
{
    return (uint32_t)((uint64_t)self->ln_g[cell] >> self->view.rule->shift);
}

void mb_wl_distribute(mb_wl *self, uint64_t steps)
{
    mb_wl_rule *rule = self->view.rule;
    const int64_t difference = steepest(self);
    const uint64_t sharers = mb_wl_shares(self) ? self->state->walkers / self->teams : 1;
    const double deposit = self->progress->ln_f / (double)sharers;
    for (rule->shift = 0;; rule->shift++) {
        double units = ldexp(deposit / MB_WL_UNIT, -(int)rule->shift);
        rule->increment = (uint32_t)fmax(1, round(units));
        uint64_t reached = (uint64_t)(difference >> rule->shift) + 1 + steps * rule->increment;
        if (reached <= INT32_MAX || rule->shift == MOST_SHIFT)
            break;
    }
    const size_t width = self->view.windows.width;
    for (uint64_t w = 0; w < self->state->walkers; w++)
        for (size_t place = 0, first = w % self->teams * width; place < width; place++)
            self->view.ln_g[w * width + place] = walker_entry(self, first + place);
}

void mb_wl_merge(mb_wl *self)
{
    const size_t width = self->view.windows.width;
    const size_t cells = self->teams * width;
    g_autofree uint64_t *totals = g_new0(uint64_t, cells);
    const uint64_t counted = self->inverse_time ? self->teams : self->state->walkers;
    for (uint64_t w = 0; w < self->state->walkers; w++) {
        for (size_t place = 0, first = w % self->teams * width; place < width; place++) {
            uint32_t gain = self->view.ln_g[w * width + place] - walker_entry(self, first + place);
            uint32_t visits = gain / self->view.rule->increment;
            totals[first + place] += visits;
            if (w < counted)
                self->visits[first + place] += visits;
        }
    }

    for (size_t team = 0; team < self->teams; team++) {
        const uint64_t members = (self->state->walkers - team + self->teams - 1) / self->teams;
        const double per_visit = self->progress->ln_f / MB_WL_UNIT / (double)members;
        for (size_t cell = team * width; cell < (team + 1) * width; cell++)
            self->ln_g[cell] += llround((double)totals[cell] * per_visit);
    }
}

size_t mb_wl_uneven_teams(mb_wl *self)
{
    const double flatness = self->settings->flatness;
    size_t uneven = 0;
    for (size_t team = 0; team < self->teams; team++) {
        const mb_spectrum window = window_of(self, team);
        if (self->flat[team])
            continue;
        mb_flatness found = mb_flatness_of(&window, self->visits + team * window.bins);
        self->flat[team] = self->inverse_time ? found.unvisited == 0 : found.deviation <= flatness;
        uneven += !self->flat[team];
    }
    return uneven;
}

/* Each window knows the rise of ln g from one reachable bin to the next. Where several do, they are
 * weighted by the distance to their nearer end, so that no seam shows. */
static void join_run(const mb_wl *self, size_t run, double *ln_g)
{
    const mb_windows windows = self->view.windows;
    g_autofree double *weights = g_new0(double, windows.bins);
    for (size_t team = run * windows.count; team < (run + 1) * windows.count; team++) {
        const mb_spectrum window = window_of(self, team);
        const size_t start = mb_window_start(windows, team % windows.count);
        const int64_t *own = self->ln_g + team * windows.width;
        size_t below = mb_first_open(&window);
        for (size_t place = below + 1; place < windows.width; place++) {
            if (!window.open[place])
                continue;
            double weight = (double)MIN(place, windows.width - place);
            ln_g[start + place] += weight * MB_WL_UNIT * (double)(own[place] - own[below]);
            weights[start + place] += weight;
            below = place;
        }
    }
    for (size_t bin = 1; bin < windows.bins; bin++)
        ln_g[bin] = ln_g[bin - 1] + (weights[bin] > 0 ? ln_g[bin] / weights[bin] : 0);
}

double *mb_wl_join(const mb_wl *self)
{
    double *ln_g = g_new0(double, self->runs * self->spectrum.bins);
    for (size_t run = 0; run < self->runs; run++)
        join_run(self, run, ln_g + run * self->spectrum.bins);
    return ln_g;
}
