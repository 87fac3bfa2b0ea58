/* The transition of the Potts model on the infinite square lattice. kernels/muca-potts2d/README.md
 * has the formulae and their sources. */
#ifndef MB_EXACT_BAXTER_H
#define MB_EXACT_BAXTER_H

/* Energies are per site, and meet for q ≤ 4. The tension is that of one interface. */
typedef struct {
    double beta, ordered_energy, disordered_energy, interface_tension;
    unsigned ordered_phases;
} mb_potts_transition;

mb_potts_transition mb_potts_transition_of(unsigned q);

#endif
