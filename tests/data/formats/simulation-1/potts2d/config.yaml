workload: potts2d
problem: {L: 8, walkers: 16}
simulation: {betas: [0.5, 0.8], thermalisation: 100, measurements: 64}
