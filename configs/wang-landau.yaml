# Tune Wang-Landau sampling of the Ising model. kernels/wang-landau/README.md explains the settings.
workload: wang-landau
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [16, 64]               # any even side up to 256
  window: 64                # energies in each walker's own table of ln g
  walkers: auto             # the smallest count that saturates the device
budget: 3m
