# The bandwidth floor: how many words a work-item reads at a time.
version: 1

knobs:
  work_group: [1, 64, 256]
  lanes: [1, 4, 16]
  depth: [1, 4]

constraints:
  - device != cpu || (work_group == 1 && lanes >= 4)
  - device != gpu || (work_group >= 64 && lanes <= 4)

start:
  cpu:
    - {lanes: 16, depth: 4}
  gpu:
    - {work_group: 256, lanes: 4}
