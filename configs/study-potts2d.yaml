# The first-order transition of the ten-state Potts model, from multicanonical runs at four sizes:
#   muca-bench simulate configs/study-potts2d.yaml
# Exactly, beta_c = 1.426062 and the latent heat is 0.696049. docs/study.md explains such a study.
workload: muca-potts2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: [12, 16, 20, 24]
  q: 10
simulation:
  target_error: 0.04        # RMS error of ln g; the time grows as L^4.5 / target_error^2
  magnetisation: true
  beta_min: 1.35
  beta_max: 1.5
  beta_points: 76
