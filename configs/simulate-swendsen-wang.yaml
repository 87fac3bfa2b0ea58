# The 2D Ising model across its critical point, beta = 0.4406868, by cluster updates:
#   muca-bench simulate configs/simulate-swendsen-wang.yaml
# For the three-state Potts model at its own, add --set problem.q=3 --set 'simulation.betas=[]'.
# docs/canonical.md explains the method and its settings.
workload: swendsen-wang
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 64
  q: ising
  walkers: 32               # independent lattices, whose spread gives the errors
simulation:
  betas: [0.4, 0.42, 0.43, 0.4406868, 0.45, 0.46, 0.48]
