# The knobs of heisenberg2d. Each becomes a -D option; its first value is its default.
# kernels/heisenberg2d/README.md says what each one does.
version: 1

knobs:
  layout: [triples, quads, planes, rows]
  memory: [global, local]
  work_group: [1, 16, 32, 64, 128, 256, 512]
  lanes: [1, 2, 4, 8, 16]
  depth: [1, 2, 4]
  group_width: [64, 32, 128, 512]
  group_height: [16, 4, 8, 64]

constraints:
  # Combinations that have no meaning.
  - lanes == 1 || layout == planes || layout == rows
  - L % (2 * lanes) == 0
  - hits == 1 || tile_width % (2 * lanes) == 0
  - hits == 1 || (group_width == 64 && group_height == 16)
  # Combinations that cannot win.
  - device != gpu || (work_group >= 32 && lanes * depth <= 4)
  - device != cpu || work_group == 1 || lanes * depth * work_group <= 256

baseline: {layout: triples, memory: global, lanes: 1, depth: 1}

start:
  cpu:
    - {layout: planes, lanes: 16, depth: 2, group_width: 512, group_height: 64}
    - {layout: rows, lanes: 16, depth: 2, group_width: 512, group_height: 64}
    - {layout: planes, lanes: 8, depth: 2, group_width: 512, group_height: 64}
  gpu:
    - {layout: planes, work_group: 256, depth: 2, group_width: 128}
    - {layout: planes, memory: local, work_group: 256}
    - {layout: planes, work_group: 128, lanes: 2, group_width: 128, group_height: 8}

pairs: [layout, memory]
sweep: work_group
