# Tune checkerboard sweeps of the Potts model. kernels/potts2d/README.md explains the settings.
workload: potts2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [64, 256, 1024]        # any even side up to 32768
  q: 10                     # from 2 to 255
  walkers: auto             # the fewest lattices that saturate the device
budget: 3m
