kernel:
  file: includes.cl
  name: draw
  defines: {LANES: 1, DEPTH: 1, ROUNDS: 10}
  knobs: {group: [1]}
  global: [1]
  local: [group]
  updates: 1
  arguments:
    out: {type: uint, count: 3}
  reference: draw
