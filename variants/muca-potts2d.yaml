# The knobs of muca-potts2d. Each becomes a -D option; its first value is its default.
# kernels/muca-ising2d/README.md says what each one does.
version: 1

knobs:
  weights: [global, constant, local, image2d]
  histogram: [global, local, private]
  work_group: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]
  lanes: [1, 2, 4, 8, 16]
  depth: [1, 2, 4, 8]
  lattice: [bytes, bits]
  home: [global, local]
  counting: [each, runs, pairs]
  copies: [1, 4, 16]
  window: [0, 512, 1024]
  sites: [own, batch, shared]
  lookup: [lanes, gather]

constraints:
  # Combinations that have no meaning.
  - lattice == bytes || depth <= 4 || q <= 16
  - histogram != global || counting != pairs
  - copies == 1 || histogram == local
  - lookup == lanes || (device != gpu && lanes >= 8 && (weights == global || weights == constant))
  - window == 0 || (window < 2 * L * L && (weights == local || histogram == local))
  - window == 0 || histogram != local || counting != pairs
  # Combinations that cost a long build and cannot win.
  - device != gpu || lanes * depth <= 16
  - device != cpu || lanes * depth * work_group <= 1024
  - device != gpu || sites != batch
  - device != cpu || sites != shared || (work_group >= 8 && lanes * depth <= 4)
  - counting != runs || lanes * depth <= 16

baseline: {weights: global, histogram: global, lanes: 1, depth: 1, lattice: bytes}

start:
  cpu:
    - {histogram: private, lanes: 16, depth: 4, lattice: bits, sites: batch, lookup: gather}
    - {histogram: private, lanes: 8, depth: 8, lattice: bits, sites: batch}
    - {histogram: private, lanes: 8, depth: 4, lattice: bits, sites: batch, lookup: gather}
    - {histogram: private, lanes: 4, depth: 4, lattice: bits, sites: batch}
    - {lanes: 4, depth: 4, lattice: bits, counting: runs, sites: batch}
  gpu:
    - {weights: local, histogram: local, work_group: 256, depth: 4, lattice: bits, sites: shared}
    - {weights: local, histogram: local, work_group: 256, depth: 8, lattice: bits, sites: shared}
    - {histogram: local, work_group: 256, depth: 4, lattice: bits, sites: shared}
    - {work_group: 256, depth: 4, lattice: bits, counting: runs, sites: shared}
    - {weights: local, histogram: local, work_group: 128, lattice: bits, sites: shared}

pairs: [weights, histogram]
sweep: work_group
