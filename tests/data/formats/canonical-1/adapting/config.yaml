workload: xy-hmc
problem: {L: 16, walkers: 16}
simulation: {betas: [0.3], thermalisation: 2000, measurements: 400}
knobs: {fusion: separate, storage: buffer, packing: sites, lanes: 1, work_group: 1, tile_width: 1, tile_height: 1, reduction: serial}
