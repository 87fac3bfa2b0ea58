#include "kernels/spinglass/samples.h"

#include "kernels/spinglass/model.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_BYTES = 1 << 30 }; /* of the two arrays together */

static void unpack(const mb_glass *glass, const uint32_t *words, size_t lattices, int8_t *signs)
{
    for (size_t lattice = 0; lattice < lattices; lattice++, words += glass->words)
        for (size_t site = 0; site < glass->lattice.sites; site++)
            *signs++ = mb_glass_bit(words, site) ? -1 : 1;
}

static double energy_of(const mb_glass *glass, uint64_t broken)
{
    return 2 * (double)broken - (double)(glass->lattice.dimensions * glass->lattice.sites);
}

static mb_snapshot_shape snapshot_shape(const mb_problem *problem)
{
    const mb_lattice *lattice = &((const mb_glass *)problem->values)->lattice;
    return (mb_snapshot_shape){MB_ISING_SPINS, lattice->dimensions, lattice->L, lattice->sites};
}

/* The readings are from before the last swaps, so the bonds are counted anew. */
static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_glass *glass = problem->values;
    const size_t pair = snapshot->walker * glass->temperatures + snapshot->rung;
    const uint32_t *spins = mb_data(state, MB_GLASS_SPINS_FIELD);
    const uint32_t *bonds = mb_data(state, MB_GLASS_BONDS_FIELD);
    spins += pair * MB_GLASS_REPLICAS * glass->words;
    bonds += snapshot->walker * glass->lattice.dimensions * glass->words;
    unpack(glass, spins, 1, sites);
    uint64_t broken = 0;
    for (unsigned axis = 0; axis < glass->lattice.dimensions; axis++, bonds += glass->words)
        for (size_t site = 0; site < glass->lattice.sites; site++)
            broken += mb_glass_bit(spins, site) ^ mb_glass_bit(bonds, site) ^
                      mb_glass_bit(spins, mb_site_neighbour(&glass->lattice, site, 2 * axis));
    snapshot->energy = energy_of(glass, broken);
}

const mb_snapshot_reader mb_glass_snapshots = {snapshot_shape, .read = read_snapshot};

/* The samples that the arrays have. */
static size_t samples_saved(const mb_canonical_model *model)
{
    return MIN(model->chains, MOST_BYTES / ((model->dimensions + 1) * model->sites));
}

static void add_bonds(const mb_canonical_model *model, mb_findings *findings)
{
    const mb_glass *glass = model->problem->values;
    const size_t L = glass->lattice.L, samples = samples_saved(model);
    const mb_npy *bonds =
        mb_findings_add_array(findings, "bonds", MB_NPY_INT8, 2 + model->dimensions,
                              (size_t[]){samples, model->dimensions, L, L, L});
    unpack(glass, mb_data(model->state, MB_GLASS_BONDS_FIELD), samples * model->dimensions,
           bonds->data);
    if (samples < model->chains)
        mb_findings_warn(findings,
                         "bonds.npy and lowest_spins.npy have the first %zu of %zu samples, as "
                         "their limit is %d MiB. To save all, divide the samples among several "
                         "runs with different seeds",
                         samples, model->chains, MOST_BYTES >> 20);
}

static void add_lowest(const mb_canonical_model *model, mb_findings *findings)
{
    const mb_glass *glass = model->problem->values;
    const uint64_t *record = mb_data(model->state, MB_GLASS_LOWEST_FIELD);
    mb_result_table *table =
        mb_findings_add_table(findings, "lowest", "sample,E,energy,first_step,rounds_seen");
    double sum = 0, least = INFINITY;
    for (size_t sample = 0; sample < model->chains; sample++, record += MB_GLASS_RECORD) {
        const double energy = energy_of(glass, record[MB_GLASS_FEWEST]);
        const double per_site = energy / (double)model->sites;
        mb_result_table_add(table, (double[]){(double)sample, energy, per_site,
                                              (double)record[MB_GLASS_FOUND_AT],
                                              (double)record[MB_GLASS_SIGHTINGS]});
        sum += per_site;
        least = fmin(least, per_site);
    }
    if (model->disordered)
        mb_findings_note(findings, "mean_lowest_energy", sum / (double)model->chains);
    else
        mb_findings_note(findings, "lowest_energy", least);

    const size_t L = glass->lattice.L, samples = samples_saved(model);
    const mb_npy *spins = mb_findings_add_array(
        findings, "lowest_spins", MB_NPY_INT8, 1 + model->dimensions, (size_t[]){samples, L, L, L});
    unpack(glass, mb_data(model->state, MB_GLASS_LOWEST_SPINS_FIELD), samples, spins->data);
}

void mb_glass_report_lowest(const mb_canonical_model *model, mb_findings *findings)
{
    const mb_glass *glass = model->problem->values;
    const uint64_t looks =
        ((const uint64_t *)mb_data(model->state, MB_GLASS_LOWEST_FIELD))[MB_GLASS_LOOKS];
    const uint64_t rounds = model->state->step / glass->swap_every;
    add_bonds(model, findings);
    mb_findings_note(findings, "rounds_searched", (double)looks);
    if (looks > 0)
        add_lowest(model, findings);
    if (looks < rounds)
        mb_findings_warn(findings,
                         "the lowest energies were sought in only %" PRIu64 " of %" PRIu64
                         " rounds of tempering, as the others come from a version that kept none. "
                         "To seek longer, resume with more simulation.measurements",
                         looks, rounds);
}
