#!/usr/bin/env bash
# swendsen-wang against its reference: every knob value on PoCL, and each code path on Intel's
# runtime and Oclgrind. long_cluster_variants.sh has every value on all three.
source tests/support/variants.sh

verify pocl swendsen-wang L=135 q=3 walkers=3

one=(swendsen-wang pinned)
verify intel "${one[@]}" L=70 q=255 walkers=3 rounds=7 lanes=16 depth=4 measure_every=3
verify intel "${one[@]}" L=70 walkers=2 tiles=local labelling=self joining=relaxation work_group=64

small=("${one[@]}" L=34 walkers=1 tile_height=8)
verify oclgrind "${small[@]}" tiles=local joining=union_find work_group=32
verify oclgrind "${small[@]}" L=10 q=17 tiles=local labelling=self joining=relaxation work_group=32
verify oclgrind "${small[@]}" labelling=breadth_first lanes=4
