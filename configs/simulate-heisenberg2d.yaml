# The thermodynamics of the 32 x 32 Heisenberg model:
#   muca-bench simulate configs/simulate-heisenberg2d.yaml
# kernels/heisenberg2d/README.md explains the model and its settings.
workload: heisenberg2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 32
  walkers: 32
  precision: single
  measure_every: 10         # steps
simulation:
  betas: [0.3, 0.5, 0.7, 0.9, 1.1, 1.3, 1.5, 2, 5]
  # walltime: 23h50m        # stop with a checkpoint; continue with --resume
