# The knobs of blume-capel.cl. Each becomes a -D option; its first value is its default.
version: 1

knobs:
  work_group: [64, 1, 16, 128, 256]
  counting: [global, local]
  home: [global, private]

constraints:
  # A work-group's local counts go to one group of walkers.
  - counting == global || group_size % work_group == 0
  - home == global || L * L * work_group <= 65536

baseline: {counting: global, home: global}

start:
  cpu:
    - {work_group: 1, counting: local}
  gpu:
    - {work_group: 128, counting: local, home: private}
    - {work_group: 128}
