# Tune the multicanonical Ising kernel on the CPU. docs/config.md lists every key.
workload: muca-ising2d
devices: [cpu]
problem:
  L: [8, 16, 32, 64]
  walkers: auto             # the smallest count that saturates the device
budget: 4m35s               # for the whole run
# knobs:                    # narrows variants/muca-ising2d.yaml
#   work_group: [1, 2, 4]
