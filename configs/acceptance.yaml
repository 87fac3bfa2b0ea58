# What float weights and an exponential on the device cost, against integer thresholds.
workload: muca-ising2d
devices: [any]
problem:
  L: 16
  acceptance: [threshold, exp, native_exp]
budget: 2m
