#include "kernels/ising/workload.h"

#include "kernels/families/bitsliced/workload.h"

static unsigned update(const mb_site *site)
{
    int level =
        (int)site->shape->lattice.dimensions - mb_site_unlike(site, site->spin); /* ΔE / 4 */
    if (!site->shape->heat_bath)
        return site->spin ^ mb_site_below(site, (unsigned)MAX(level, 0));
    return site->spin ^ (level >= 0 ? mb_site_below(site, (unsigned)level)
                                    : !mb_site_below(site, (unsigned)-level));
}

static double probability(const mb_spin_shape *shape, double beta, unsigned level)
{
    if (level > shape->lattice.dimensions)
        return 0;
    double weight = exp(-4 * beta * level);
    return shape->heat_bath ? weight / (1 + weight)
                            : weight * mb_metropolis_ceiling(&shape->lattice, beta, shape->bits);
}

#define ISING_SETTINGS(largest, critical)                                                     \
  {"L", MB_INTEGER, NULL, 4, largest, .compiled = true, .help = "side of the lattice; even"}, \
      {"beta", MB_REAL, critical,                                                             \
       0,      100,     .help = "inverse temperature; by default the critical one"},          \
      {"update",         MB_CHOICE,                                                           \
       "metropolis",     .words = "metropolis heat_bath",                                     \
       .compiled = true, .help = "the rule for a flip"},                                      \
      MB_SPIN_SETTINGS

static const mb_setting square_settings[] = {ISING_SETTINGS(32768, "0.4406867935"), {0}};
static const mb_setting cubic_settings[] = {ISING_SETTINGS(1024, "0.221654626"), {0}};

static const mb_spin_model square = {2, false, update, probability, .unlike_energy = 1};
static const mb_spin_model cubic = {3, false, update, probability, .unlike_energy = 1};

MB_SPIN_WORKLOAD(ising2d, &square, .summary = "checkerboard sweeps of the 2D Ising model",
                 .source = "kernels/ising/kernel.cl", .settings = square_settings);
MB_SPIN_WORKLOAD(ising3d, &cubic, .summary = "checkerboard sweeps of the 3D Ising model",
                 .source = "kernels/ising/kernel.cl", .settings = cubic_settings);
