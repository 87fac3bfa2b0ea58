# Tune the sweeps that find the density of states of the 2D Ising model.
# kernels/dos-ising/README.md explains the settings.
workload: dos-ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [16, 32, 64]           # any even side up to 512
  walkers: auto             # the fewest lattices that saturate the device
budget: 2m
