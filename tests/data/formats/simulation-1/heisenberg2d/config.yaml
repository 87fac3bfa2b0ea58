workload: heisenberg2d
problem: {L: 8, walkers: 4}
simulation: {betas: [0.3, 0.6], thermalisation: 100, measurements: 64}
