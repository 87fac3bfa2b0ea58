# The knobs of wang-landau. Each becomes a -D option; its first value is its default.
# kernels/wang-landau/README.md says what each one does.
version: 1

knobs:
  table: [global, local]
  work_group: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]
  lanes: [1, 2, 4, 8, 16]
  depth: [1, 2, 4, 8]
  lattice: [bytes, bits]
  home: [global, local, registers]
  sites: [own, batch, shared]
  lookup: [lanes, gather]

constraints:
  # Combinations that have no meaning.
  - home != registers || (lattice == bits && L * L * depth <= 256)
  - lookup == lanes || (device != gpu && lanes >= 8 && table == global)
  # Combinations that cost a long build and cannot win.
  - device != gpu || lanes == 1
  - device != cpu || lanes * depth * work_group <= 1024
  - device != gpu || sites != batch
  - device != cpu || sites != shared || (work_group >= 8 && lanes * depth <= 4)

baseline: {table: global, lanes: 1, depth: 1, lattice: bytes}

start:
  cpu:
    - {lanes: 16, depth: 4, lattice: bits, sites: batch}
    - {lanes: 8, depth: 4, lattice: bits, sites: batch}
    - {lanes: 4, depth: 4, lattice: bits, sites: batch}
  gpu:
    - {table: local, work_group: 64, depth: 2, lattice: bits, sites: shared}
    - {table: local, work_group: 128, lattice: bits, sites: shared}
    - {work_group: 256, depth: 4, lattice: bits, sites: shared}
    - {work_group: 64, lattice: bits, sites: shared}

pairs: [table, home]
sweep: work_group
