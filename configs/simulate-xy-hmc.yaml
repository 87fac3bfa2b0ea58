# The 32 x 32 XY model through its Kosterlitz-Thouless transition, at beta = 1.1199:
#   muca-bench simulate configs/simulate-xy-hmc.yaml
# kernels/xy-hmc/README.md explains the method and its settings.
workload: xy-hmc
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 32
  walkers: 32
  precision: single
simulation:
  betas: [0.3, 0.6, 0.8, 0.9, 1.0, 1.1199, 1.3, 1.6]
  acceptance: 0.8           # the thermalisation adapts the step size to this
  # walltime: 23h50m        # stop with a checkpoint; continue with --resume
