workload: ising2d
problem: {L: 8, walkers: 16}
simulation: {betas: [0.4], thermalisation: 30000}
knobs: {packing: bits, sublattices: split, tiles: global, tile_limit: 32, work_group: 1, lanes: 1, depth: 1, draws: needed, reduction: global}
