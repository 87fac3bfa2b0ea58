# Finite-size scaling of the 2D Ising model, from canonical runs at five sizes:
#   muca-bench simulate configs/study-ising2d.yaml
# Exactly, beta_c = 0.440687, nu = 1 and gamma/nu = 1.75. docs/study.md goes through the results.
workload: ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [16, 24, 32, 48, 64]
  walkers: 64
simulation:
  betas: 0.39..0.46 step 0.014
  measurements: 2048
by_size:                    # the peaks get narrower, and the walkers slower
  24:
    simulation: {betas: 0.407..0.451 step 0.011}
  32:
    problem: {measure_every: 20}
    simulation: {betas: 0.415..0.451 step 0.009}
  48:
    problem: {measure_every: 30}
    simulation: {betas: 0.424..0.448 step 0.006}
  64:
    problem: {measure_every: 40}
    simulation: {betas: 0.429..0.445 step 0.004}
