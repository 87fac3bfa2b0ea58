# The 16 x 16 x 16 Ising model around its critical point, beta = 0.2216546:
#   muca-bench simulate configs/simulate-ising3d.yaml
# docs/canonical.md explains the method and its settings.
workload: ising3d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 16
  walkers: 32               # independent lattices, whose spread gives the errors
  measure_every: 10         # sweeps
simulation:
  betas: [0.2, 0.21, 0.215, 0.22, 0.221654626, 0.225, 0.23, 0.24]
