#include "kernels/ising/workload.h"

#include "kernels/families/bitsliced/workload.h"

#include <math.h>

static unsigned update(const mb_site *site)
{
    int level = (int)site->shape->model->dimensions - mb_site_unlike(site, site->spin); /* ΔE / 4 */
    if (!site->shape->heat_bath)
        return site->spin ^ mb_site_below(site, (unsigned)MAX(level, 0));
    return site->spin ^ (level >= 0 ? mb_site_below(site, (unsigned)level)
                                    : !mb_site_below(site, (unsigned)-level));
}

static double probability(const mb_spin_shape *shape, double beta, unsigned level)
{
    const mb_lattice lattice = mb_lattice_of(shape->model->dimensions, shape->magnet.L);
    if (level > lattice.dimensions)
        return 0;
    double weight = exp(-4 * beta * level);
    return shape->heat_bath ? weight / (1 + weight)
                            : weight * mb_metropolis_ceiling(&lattice, beta, shape->bits);
}

/* clang-format off */
#define ISING_SETTINGS(largest, critical)                                                          \
    {MB_SETTING(mb_discrete_magnet, L), MB_INTEGER, NULL, 4, largest, .compiled = true,            \
     .help = "side of the lattice; even"},                                                         \
    {MB_SETTING(mb_discrete_magnet, beta), MB_REAL, critical, 0, 100, .changeable = true,          \
     .help = "inverse temperature; by default the critical one"},                                  \
    {MB_SETTING_IN("update", mb_spin_shape, heat_bath), MB_CHOICE, "metropolis",                   \
     .words = "metropolis heat_bath", .compiled = true, .help = "the rule for a flip"},            \
    MB_SPIN_SETTINGS
/* clang-format on */

const mb_workload mb_ising2d = {
    .name = "ising2d",
    .summary = "checkerboard sweeps of the 2D Ising model",
    .source = "kernels/ising/kernel.cl",
    .settings = (const mb_setting[]){ISING_SETTINGS(32768, "0.4406867935"), {0}},
    .model = &(const mb_spin_model){2, false, update, probability},
    MB_SPIN_MEMBERS,
};

const mb_workload mb_ising3d = {
    .name = "ising3d",
    .summary = "checkerboard sweeps of the 3D Ising model",
    .source = "kernels/ising/kernel.cl",
    .settings = (const mb_setting[]){ISING_SETTINGS(1024, "0.221654626"), {0}},
    .model = &(const mb_spin_model){3, false, update, probability},
    MB_SPIN_MEMBERS,
};
