# The density of states and thermodynamics of the 8 x 8 x 8 Ising model:
#   muca-bench simulate configs/dos3d.yaml
# docs/ladder.md explains the method and its settings.
workload: dos-ising3d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 8                      # any even side from 4 to 64
  seed: 1000
simulation:
  target_error: 0.01        # RMS error of ln g; the time grows as L^6.5 / target_error^2
  # walltime: 23h50m        # stop with a checkpoint; continue with --resume
