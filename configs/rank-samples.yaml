# Rank four methods by the seconds that one independent sample of the 2D Ising model takes at the
# critical point. docs/ranking.md explains the figures.
rank_by: independent_sample
devices: [gpu, any]         # the first selector that matches wins
problem:                    # for every method that does not say otherwise
  L: [16, 32, 64, 128, 256]
methods:
  Metropolis:
    workload: ising2d
    problem: {measure_every: 4}
  multi-hit:
    workload: ising2d
    problem: {hits: 8, measure_every: 1}
  Swendsen-Wang:
    workload: swendsen-wang
  muca:
    workload: muca-ising2d
    problem: {L: [16, 32, 64]}    # a walk across the energies takes about L^4.5 steps
coverage: false
floors: false
budget: 15m                 # half for tuning, and half for autocorrelation times
