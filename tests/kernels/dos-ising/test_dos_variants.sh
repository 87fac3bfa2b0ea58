#!/usr/bin/env bash
# dos-ising2d and dos-ising3d against their reference: each code path, on some runtime.
# long_dos_variants.sh has every knob value on all three.
source tests/support/variants.sh

square=(dos-ising2d pinned walkers=21 group_size=9)
cubic=(dos-ising3d pinned walkers=11 group_size=5)
verify pocl "${square[@]}" L=66 lanes=8 counts=own popcount=bytes
verify pocl "${cubic[@]}" L=6 home=local item_cells=2 work_group=32 rounds=7
verify intel "${cubic[@]}" L=10 lanes=16 unroll=8 counts=own popcount=bytes
verify oclgrind "${square[@]}" L=12 walkers=3 group_size=2 home=global item_cells=1 work_group=32 \
    counts=local
