#!/usr/bin/env bash
# swendsen-wang against its reference: each code path on PoCL, Intel's runtime or Oclgrind.
# long_cluster_variants.sh has every knob value on all three.
source tests/support/variants.sh

one=(swendsen-wang pinned)
verify pocl "${one[@]}" L=135 q=3 walkers=3 tile_width=4096 tile_height=64 lanes=8 depth=16
verify pocl "${one[@]}" L=135 q=3 walkers=3 labelling=self joining=union_find work_group=32
verify intel "${one[@]}" L=70 q=255 walkers=3 rounds=7 lanes=16 depth=4 measure_every=3
verify intel "${one[@]}" L=70 walkers=2 tiles=local labelling=self joining=relaxation work_group=64

small=("${one[@]}" L=34 walkers=1 tile_height=8)
verify oclgrind "${small[@]}" tiles=local joining=union_find work_group=32
verify oclgrind "${small[@]}" L=10 q=17 tiles=local labelling=self joining=relaxation work_group=32
verify oclgrind "${small[@]}" labelling=breadth_first lanes=4
