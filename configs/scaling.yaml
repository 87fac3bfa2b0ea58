# Strong and weak scaling of a multicanonical run, on 1, 2, 4, … and all devices of a job:
#   mpirun -np 8 muca-bench scale configs/scaling.yaml
# docs/parallel.md explains the figures. Any other config for `simulate` serves too.
workload: muca-ising2d
devices: [gpu, any]         # the first selector that matches wins
problem:
  L: 32
  walkers: 2048             # in all (strong), or on each device (weak); GPUs want 262144
simulation:
  production: 1e15          # more than any device gets through, so --seconds ends each run
