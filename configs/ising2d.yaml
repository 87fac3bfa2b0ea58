# Tune checkerboard sweeps of the 2D Ising model. kernels/ising/README.md explains the settings.
workload: ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [64, 256, 1024]        # any even side up to 32768
  walkers: auto             # the fewest lattices that saturate the device
  # hits: [1, 4, 16]        # a list gives a table of speed against autocorrelation time
  # bits: [16, 24, 32]      # and this one, against the rounding of probabilities
budget: 3m
