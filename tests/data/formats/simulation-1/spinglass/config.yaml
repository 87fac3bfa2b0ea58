workload: spinglass
problem: {L: 4, walkers: 32, temperatures: 3}
simulation: {thermalisation: 100, measurements: 16}
