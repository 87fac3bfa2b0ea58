# The knobs of dos-ising2d. Each becomes a -D option; its first value is its default.
# kernels/dos-ising/README.md says what each one does.
version: 1

knobs:
  home: [private, local, global]
  item_cells: [0, 1, 2, 4, 8]
  work_group: [1, 32, 64, 128, 256]
  lanes: [1, 4, 8, 16]
  unroll: [4, 2, 8, 16]
  counts: [global, local, own]
  popcount: [builtin, bytes]

constraints:
  # Combinations that have no meaning.
  - home != private || item_cells == 0
  - lanes == 1 || home == private
  - counts != own || work_group == 1
  - work_group > 1 || item_cells == 0
  # Combinations that cost a long build and cannot win.
  - device != gpu || (lanes == 1 && work_group >= 32)
  - device != gpu || work_group > 64 || L <= 256
  - device != cpu || work_group == 1 || lanes == 1

baseline: {home: global, lanes: 1, counts: global}

start:
  cpu:
    - {lanes: 8, counts: own, popcount: bytes}
    - {lanes: 16, counts: own, popcount: builtin}
    - {lanes: 16, counts: own, popcount: bytes}
    - {lanes: 4, counts: own, popcount: bytes}
  gpu:
    - {home: local, item_cells: 2, work_group: 64, unroll: 16}
    - {home: local, item_cells: 1, work_group: 256, unroll: 16}
    - {home: local, item_cells: 4, work_group: 256, unroll: 16}
    - {home: global, item_cells: 4, work_group: 256}

pairs: [home, counts]
sweep: work_group
