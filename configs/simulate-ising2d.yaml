# The 64 x 64 Ising model across its transition, beside Kaufman's exact values:
#   muca-bench simulate configs/simulate-ising2d.yaml
# docs/canonical.md explains the method and its settings.
workload: ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 64
  walkers: 64               # independent lattices, whose spread gives the errors
  measure_every: 10         # sweeps
simulation:
  betas: 0.38..0.5 step 0.01
