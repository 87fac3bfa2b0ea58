# The overlap and its Binder ratio in the 3D ±J spin glass, on both sides of beta_c = 0.9075:
#   muca-bench simulate configs/simulate-spinglass.yaml
# kernels/spinglass/README.md explains the method and its settings.
workload: spinglass
devices: [gpu, any]         # the first selector that matches wins
problem:
  dimensions: 3
  L: 6
  walkers: 1024             # samples of the disorder
  share: 32                 # samples per random number
  temperatures: 12
simulation:
  beta_min: 0.5
  beta_max: 1.05
  # betas: [0.5, 0.6, 0.75, 0.9]  # temperatures of your own; those that the tempering needs are added
  # bonds: sample.txt       # one sample from lines `i j J`; needs share: 1
