workload: spinglass
problem: {dimensions: 2, L: 4, walkers: 16}
simulation: {betas: [0.3, 0.5], thermalisation: 1000, measurements: 200}
