# Tune the sweeps that find the density of states of the 3D Ising model.
# kernels/dos-ising/README.md explains the settings.
workload: dos-ising3d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [8, 16]                # any even side up to 64
  walkers: auto             # the fewest lattices that saturate the device
budget: 2m
