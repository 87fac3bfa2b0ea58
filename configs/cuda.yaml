# What `muca-bench cuda` times in OpenCL and in CUDA: cudamuca's kernel, with the weights in a buffer
# or a texture, and the histogram in global or shared memory. See docs/cuda.md.
workload: muca-ising2d
devices: [nvidia-gpu, any]  # the first selector that matches wins
problem:
  L: [8, 16, 32]
  walkers: auto             # here: 6144 for each compute unit
  rounds: 7
  acceptance: exp
budget: 1m30s
floors: false
knobs:
  weights: [global, image2d]  # in CUDA, image2d is a texture
  histogram: [global, local]  # and local memory is called shared
  work_group: 256
  lanes: 1
  depth: 1
  lattice: bytes
  home: global
  counting: each
  copies: 1
  window: 0
  sites: own
  lookup: lanes
