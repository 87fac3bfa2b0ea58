workload: muca-ising2d
problem: {L: 4, walkers: 16}
simulation: {production: 5e7}
