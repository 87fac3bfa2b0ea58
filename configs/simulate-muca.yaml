# The density of states and thermodynamics of the 16 x 16 Ising model:
#   muca-bench simulate configs/simulate-muca.yaml
# docs/multicanonical.md explains the method and its settings.
workload: muca-ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 16
  walkers: auto             # 2048, or to suit a target_error; a large GPU wants 26624 or more
  seed: 1000
simulation:
  production: auto          # flips of all walkers together: 1.3e9 at L=16, or more if needed
  magnetisation: true
  # target_error: 0.005     # continue until the RMS error of ln g is this small
  # walltime: 23h50m        # stop with a checkpoint; continue with --resume
