workload: muca-potts2d
problem: {L: 3, q: 5, walkers: 16}
simulation: {production: 1e6, beta_points: 4}
