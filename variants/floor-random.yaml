# The random-number floor takes every shape that the models' kernels can take.
version: 1

knobs:
  work_group: [1, 16, 64, 128, 256, 512]
  lanes: [1, 2, 4, 8, 16]
  depth: [1, 2, 4, 8]

constraints:
  - device != cpu || work_group == 1 || (lanes * depth <= 4 && work_group <= 64)
  - device != gpu || (work_group >= 64 && lanes * depth <= 16)

start:
  cpu:
    - {lanes: 16, depth: 2}
    - {lanes: 16, depth: 4}
    - {lanes: 8, depth: 2}
    - {lanes: 4, depth: 2}
  gpu:
    - {work_group: 256, depth: 4}
    - {work_group: 256, depth: 8}
    - {work_group: 256, depth: 1}
