# Tune the Heisenberg kernel, and show speed against precision. docs/config.md lists every key.
workload: heisenberg2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 1024
  beta: 1
  precision: [double, single, fast]   # a device without fp64 skips double
  # hits: [1, 10]           # multi-hit updates, shown with their autocorrelation time
  # tile_width: 32
  # tile_height: 32
budget: 4m                  # for the whole run
