# Tunes the kernel in @NAME@.cl. Every key is in docs/own-kernel.md.
problem:                        # fixes the answer; any keys, and every combination is run
  L: [8, 16]
  walkers: 4096
  sweeps: 4
  weight: 0.171572875           # exp(-4 beta)
  seed: 1

kernel:
  file: "@NAME@.cl"
  name: sweep
  defines: {L: L}               # macros besides the knobs

  knobs:                        # fix only the speed; each is a macro, in capitals
    work_group: [16, 64, 256]
    lattice: [global, private]
    unroll: [1, 4]
  constraints:
    - lattice == global || L <= 32
  sweep: work_group             # these two ask for figures
  pairs: [lattice, unroll]

  global: walkers               # rounded up to whole work-groups
  local: work_group
  updates: walkers * sweeps * L * L
  unit: flip

  arguments:                    # in the kernel's order
    spins: {type: char, count: L * L * walkers, fill: random, among: [-1, 1]}
    flips: {type: uint, count: walkers}
    walkers: {type: uint, value: walkers}
    sweeps: {type: uint, value: sweeps}
    weight: {type: float, value: weight}
    seed: {type: uint, value: seed}

  reference:                    # every variant must leave the buffers as this one does
    name: sweep_plainly
    global: walkers

budget: 40s
