# The density of states and thermodynamics of the 32 x 32 Ising model:
#   muca-bench simulate configs/dos.yaml
# docs/ladder.md explains the method and its settings.
workload: dos-ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 32                     # any even side from 4 to 512
  seed: 1000
simulation:
  target_error: 0.01        # RMS error of ln g; the time grows as L^5 / target_error^2
  # walltime: 23h50m        # stop with a checkpoint; continue with --resume
