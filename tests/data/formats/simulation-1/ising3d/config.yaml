workload: ising3d
problem: {L: 4, walkers: 16}
simulation: {betas: [0.1, 0.2], thermalisation: 100, measurements: 64}
