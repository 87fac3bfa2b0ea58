# Tune Swendsen-Wang cluster updates, and time their phases.
# kernels/swendsen-wang/README.md explains the settings.
workload: swendsen-wang
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [64, 256, 1024]        # any side up to 32768
  q: ising                  # or the states of a Potts model, from 2 to 255
  walkers: auto             # the fewest lattices that saturate the device
budget: 3m
