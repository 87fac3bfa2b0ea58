workload: muca-ising2d
problem: {L: 4, walkers: 16}
simulation: {production: 1e6, magnetisation: true, beta_points: 4}
