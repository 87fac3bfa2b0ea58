# The knobs of ising3d. Each becomes a -D option; its first value is its default.
# kernels/families/bitsliced/README.md says what each one does.
version: 1

knobs:
  packing: [bits, bytes]
  sublattices: [split, mixed]
  tiles: [global, local]
  tile_limit: [8, 2, 4, 16, 32]
  work_group: [1, 16, 64, 128, 256, 512]
  lanes: [1, 4, 8, 16]
  depth: [1, 2, 4, 16, 64]
  draws: [needed, all]
  reduction: [global, local]

constraints:
  # Combinations that have no meaning.
  - lanes == 1 || (sublattices == split && tiles == global)
  - tiles == global || depth == 1
  - tile_limit == 8 || (tiles == local && hits == 1)
  # Combinations that cost a long build and cannot win.
  - device != gpu || (lanes <= 4 && depth <= 16 && work_group >= 16)
  - device != cpu || work_group == 1 || lanes == 1

baseline: {packing: bytes, sublattices: mixed, tiles: global, lanes: 1, depth: 1, draws: all}

start:
  cpu:
    - {lanes: 16, depth: 16}
    - {lanes: 8, depth: 64}
    - {lanes: 4, depth: 64}
  gpu:
    - {work_group: 256, depth: 1, reduction: local}
    - {work_group: 128, depth: 4, reduction: local}
    - {work_group: 128, tiles: local, reduction: local}

pairs: [packing, tiles]
sweep: work_group
