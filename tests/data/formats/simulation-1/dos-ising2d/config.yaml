workload: dos-ising2d
problem: {L: 4, walkers: 64, group_size: 6}
simulation: {target_error: 0.02, beta_points: 4}
