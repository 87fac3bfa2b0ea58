# The knobs of spinglass. Each becomes a -D option; its first value is its default.
# kernels/spinglass/README.md says what each one does.
version: 1

knobs:
  word: [32, 64, 1]
  lanes: [1, 2, 4, 8, 16]
  work_group: [1, 32, 64, 128, 256, 512]
  home: [global, local]
  tiles: [1, 4, 16, 64]
  order: [rows, dealt]      # `dealt` interleaves the sites, so that work-items read adjacent words

constraints:
  # Combinations that have no meaning.
  - home == global || tiles == 1
  # Combinations that cost a long build and cannot win.
  - device != gpu || (work_group >= 32 && lanes <= 4)
  - device != cpu || work_group == 1 || (lanes == 1 && work_group <= 64)

baseline: {word: 1, lanes: 1}

start:
  cpu:
    - {word: 32, lanes: 16}
    - {word: 64, lanes: 8}
    - {word: 32, lanes: 8}
    - {word: 32, lanes: 4}
  gpu:
    - {work_group: 128, home: local, order: dealt}
    - {work_group: 64, home: global, order: dealt}
    - {work_group: 256, home: global, tiles: 4, order: dealt}

pairs: [word, lanes]
sweep: work_group
