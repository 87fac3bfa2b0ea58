# Rank three methods by the seconds that they take, from nothing, to the density of states of the
# 2D Ising model with a given error. docs/ranking.md explains the figures.
rank_by: ln_g_error
target_error: 0.02          # RMS over the energies
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [8, 16, 24]
methods:
  ladder:
    workload: dos-ising2d
  muca:
    workload: muca-ising2d
    problem: {measure: transitions}   # the kernel that its simulation runs
  Wang-Landau:
    workload: wang-landau
    problem: {window: 64}
coverage: false
floors: false
budget: 10m                 # half for tuning, and half for whole simulations
