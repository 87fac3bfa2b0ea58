#include "kernels/potts2d/workload.h"

#include "kernels/families/bitsliced/workload.h"

#include <math.h>

/* The first of four candidates that is another state, or else the site's own. */
static unsigned proposal(const mb_site *site)
{
    for (unsigned word = 0; word < 4; word++) {
        unsigned candidate = 0;
        for (unsigned plane = 0; plane < site->shape->magnet.planes; plane++)
            candidate |= mb_site_bit(site, plane, word) << plane;
        if (candidate < site->shape->magnet.states && candidate != site->spin)
            return candidate;
    }
    return site->spin;
}

static unsigned update(const mb_site *site)
{
    unsigned proposed = proposal(site);
    int rise = mb_site_unlike(site, proposed) - mb_site_unlike(site, site->spin);
    return rise <= 0 || mb_site_below(site, (unsigned)rise) ? proposed : site->spin;
}

static double probability(G_GNUC_UNUSED const mb_spin_shape *shape, double beta, unsigned level)
{
    return level > 0 ? exp(-beta * level) : 0;
}

static const mb_setting settings[] = {
    {MB_SETTING(mb_discrete_magnet, L), MB_INTEGER, NULL, 4, 32768, .compiled = true,
     .help = "side of the lattice; even"},
    {MB_SETTING(mb_discrete_magnet, q), MB_INTEGER, "10", 2, 255, .compiled = true,
     .help = "number of states"},
    {MB_SETTING(mb_discrete_magnet, beta), MB_REAL, "critical", 0, 100, .words = "critical",
     .changeable = true, .help = "inverse temperature; `critical` is ln(1 + √q)"},
    MB_SPIN_SETTINGS,
    {0},
};

const mb_workload mb_potts2d = {
    .name = "potts2d",
    .summary = "checkerboard sweeps of the 2D Potts model",
    .source = "kernels/potts2d/kernel.cl",
    .settings = settings,
    .model = &(const mb_spin_model){2, true, update, probability},
    MB_SPIN_MEMBERS,
};
