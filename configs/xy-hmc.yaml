# Tune hybrid Monte Carlo for the XY model, on a small lattice and a large one. docs/config.md lists
# every key.
workload: xy-hmc
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [32, 1024]
  precision: single         # or a list of double, single and fast, shown with their deviation
  leapfrog_steps: 20        # or a list, shown with the autocorrelation time
budget: 4m                  # for the whole run
