# The ten-state Potts model to both sides of its first-order transition, beta = 1.42606:
#   muca-bench simulate configs/simulate-potts2d.yaml
# For hysteresis, list temperatures down and up again, and add `restart: false`.
# docs/canonical.md explains the method and its settings.
workload: potts2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 64
  q: 10
  walkers: 32               # independent lattices, whose spread gives the errors
  measure_every: 10         # sweeps
simulation:
  betas: [1.2, 1.3, 1.35, 1.38, 1.4, 1.45, 1.47, 1.5, 1.6]
