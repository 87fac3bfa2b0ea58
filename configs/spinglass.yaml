# Tune the ±J spin glass, with and without shared random numbers. docs/config.md lists every key.
workload: spinglass
devices: [gpu, any]         # the first selector that matches wins
problem:
  dimensions: 3
  L: 8
  temperatures: 16
  share: [1, 32, 512]       # samples per random number: this changes the chain
  walkers: auto             # samples of the disorder
budget: 3m                  # for the whole run
# knobs:                    # narrows variants/spinglass.yaml
#   word: [1]               # one spin to a word, for comparison
