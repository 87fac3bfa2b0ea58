# Tune the multicanonical Ising kernel on an Apple GPU. docs/config.md lists every key.
workload: muca-ising2d
devices: [apple-gpu, any]   # the first selector that matches wins
problem:
  L: [8, 16, 32, 64]
  walkers: auto             # the smallest count that saturates the device
budget: 4m35s               # for the whole run
# knobs:                    # narrows variants/muca-ising2d.yaml
#   weights: [global, local, image2d]
#   work_group: [64, 128, 256]
