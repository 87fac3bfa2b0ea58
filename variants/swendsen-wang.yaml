# The knobs of swendsen-wang. Each becomes a -D option; its first value is its default.
# kernels/swendsen-wang/README.md says what each one does.
version: 1

knobs:
  labelling: [union_find, self, breadth_first]
  joining: [sewing, union_find, relaxation]
  tiles: [global, local]
  tile_width: [32, 64, 256, 4096]
  tile_height: [32, 8, 64, 256, 1024]
  work_group: [1, 32, 64, 128, 256]
  lanes: [1, 4, 8, 16]
  depth: [1, 4, 16]

constraints:
  # Combinations that have no meaning.
  - labelling != breadth_first || tiles == global
  # Combinations that cannot win.
  - tile_width <= 64 || (tiles == global && labelling != self)
  - tile_height <= 64 || (tiles == global && labelling != self)
  - device != gpu || (lanes == 1 && depth <= 4 && work_group >= 32 && tile_width <= 64 && tile_height <= 64)
  - device != cpu || work_group == 1 || lanes == 1

baseline: {labelling: breadth_first, joining: relaxation, tiles: global, lanes: 1, depth: 1}

start:
  cpu:
    - {tile_width: 4096, tile_height: 256, lanes: 8, depth: 16}
    - {tile_width: 4096, tile_height: 1024, lanes: 16, depth: 16}
  gpu:
    - {tiles: local, joining: union_find, tile_width: 64, work_group: 256}
    - {tiles: local, labelling: self, joining: sewing, work_group: 128}

pairs: [labelling, joining]
sweep: work_group
