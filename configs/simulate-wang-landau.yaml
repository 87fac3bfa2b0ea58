# The density of states of the 16 x 16 Ising model, by Wang-Landau sampling:
#   muca-bench simulate configs/simulate-wang-landau.yaml
# kernels/wang-landau/README.md explains the method and its settings.
workload: wang-landau
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 16
  window: 64                # energies in a window; the whole range has L² + 1
  overlap: 0.5
  walkers: auto             # a multiple of runs x windows, at least 512; a large GPU wants more
  seed: 1000
simulation:
  schedule: 1/t             # or flatness, whose error stops falling
  runs: 16                  # independent, for the errors
  final_ln_f: auto          # 4e-6, after 1.6e7 steps of each walker; less if ln g still drifts
  # target_error: 0.005     # continue until the RMS error of ln g is this small
