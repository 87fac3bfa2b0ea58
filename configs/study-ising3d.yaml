# Finite-size scaling of the 3D Ising model, from canonical runs at four sizes:
#   muca-bench simulate configs/study-ising3d.yaml
# The literature has beta_c = 0.221655, nu = 0.630 and gamma/nu = 1.964. docs/study.md explains
# such a study.
workload: ising3d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [8, 12, 16, 24]
  walkers: 64
simulation:
  betas: 0.2..0.236 step 0.006
by_size:                    # the peaks get narrower, and the walkers slower
  12:
    simulation: {betas: 0.212..0.23 step 0.003}
  16:
    problem: {measure_every: 20}
    simulation: {betas: 0.216..0.226 step 0.002}
  24:
    problem: {walkers: 32, measure_every: 40}
    simulation: {betas: 0.219..0.2238 step 0.0012}
