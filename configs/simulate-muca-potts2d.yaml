# The first-order transition of the ten-state Potts model: the two peaks of P(E), the temperature
# of equal weights, the latent heat and the interface tension.
#   muca-bench simulate configs/simulate-muca-potts2d.yaml
# kernels/muca-potts2d/README.md defines them, and docs/multicanonical.md explains the settings.
workload: muca-potts2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 16
  q: 10
  walkers: auto             # 2048, or to suit a target_error; a large GPU wants 26624 or more
  seed: 1000
simulation:
  production: auto          # flips of all walkers together
  magnetisation: true
  beta_min: 1.3             # the infinite lattice's transition is at 1.42606
  beta_max: 1.55
  beta_points: 126
