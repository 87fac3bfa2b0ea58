# A first look, in under half a minute. docs/config.md lists every key.
workload: muca-ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 16
  walkers: auto             # the smallest count that saturates the device
budget: 18s                 # for the whole run
coverage: false             # skip the variants that only the figures need
