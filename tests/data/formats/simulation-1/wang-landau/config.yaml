workload: wang-landau
problem: {L: 4, walkers: 16}
simulation: {final_ln_f: 1e-3, beta_points: 4}
