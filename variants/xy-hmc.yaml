# The knobs of xy-hmc. Each becomes a -D option; its first value is its default.
# kernels/xy-hmc/README.md says what each one does.
version: 1

knobs:
  fusion: [separate, fused, resident]
  storage: [buffer, image]
  packing: [sites, replicas]
  lanes: [1, 2, 4, 8, 16]
  work_group: [1, 16, 32, 64, 128, 256, 512]
  tile_width: [1, 2, 4, 16, 256]
  tile_height: [1, 2, 4, 8, 32]
  reduction: [serial, tree]

constraints:
  # Combinations that have no meaning.
  - storage == buffer || (lanes == 4 && fusion != resident && precision != double)
  - packing == sites || lanes > 1
  - packing == replicas || lanes == 1 || (L % lanes == 0 && L % 4 == 0)
  - work_group > 1 || reduction == serial
  # Combinations that cannot win.
  - packing == sites || lanes <= 4 || L <= 128
  - device != gpu || (work_group >= 32 && lanes * tile_width <= 8)
  - device != cpu || work_group == 1 || lanes * tile_width * work_group <= 1024

baseline: {fusion: separate, storage: buffer, packing: sites, lanes: 1, tile_width: 1, tile_height: 1}

start:
  cpu:
    - {fusion: resident, lanes: 16, tile_width: 256, tile_height: 32}
    - {fusion: resident, packing: replicas, lanes: 16, tile_width: 256, tile_height: 32}
    - {fusion: fused, lanes: 16, tile_width: 256, tile_height: 32}
    - {fusion: fused, lanes: 4, tile_width: 256, tile_height: 32}
    - {fusion: fused, tile_width: 256, tile_height: 32}
  gpu:
    - {fusion: resident, work_group: 64, tile_width: 1, tile_height: 4, reduction: tree}
    - {fusion: resident, work_group: 256, tile_width: 2, tile_height: 8, reduction: tree}
    - {fusion: fused, work_group: 128, tile_width: 2, tile_height: 4, reduction: tree}
    - {fusion: fused, storage: image, packing: replicas, lanes: 4, work_group: 64, tile_height: 4,
       reduction: tree}

pairs: [fusion, storage]
sweep: work_group
