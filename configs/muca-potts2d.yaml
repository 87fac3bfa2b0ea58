# Tune multicanonical sampling of the Potts model. kernels/muca-potts2d/README.md explains it.
workload: muca-potts2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [16, 32, 64]           # any side from 3 to 512
  q: 10                     # from 2 to 255
  walkers: auto             # the fewest that saturate the device
budget: 3m
