workload: xy-hmc
problem: {L: 4, walkers: 16}
simulation: {betas: [0.3, 0.4], thermalisation: 100, measurements: 64}
