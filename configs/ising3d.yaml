# Tune checkerboard sweeps of the 3D Ising model. kernels/ising/README.md explains the settings.
workload: ising3d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [32, 64, 128]          # any even side up to 1024
  walkers: auto             # the fewest lattices that saturate the device
  # update: [metropolis, heat_bath]
budget: 3m
