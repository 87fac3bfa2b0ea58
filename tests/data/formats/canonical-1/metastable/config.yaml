workload: potts2d
problem: {L: 32, q: 50, walkers: 16}
simulation: {betas: [2.07], thermalisation: 3000}
knobs: {packing: bits, sublattices: split, tiles: global, tile_limit: 32, work_group: 1, lanes: 1, depth: 1, draws: needed, reduction: global}
