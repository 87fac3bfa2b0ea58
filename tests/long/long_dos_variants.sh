#!/usr/bin/env bash
# dos-ising2d and dos-ising3d against their reference: every knob value on every runtime, every shape
# of cell, and the largest lattices. RUNTIMES may name fewer.
source tests/support/variants.sh

for runtime in ${RUNTIMES:-pocl intel oclgrind}; do
    if [[ $runtime == oclgrind ]]; then
        verify oclgrind dos-ising2d L=20 walkers=3 group_size=2
        OCLGRIND_LOCAL_MEM_SIZE=65536 verify oclgrind dos-ising3d L=4 walkers=3 group_size=2
        continue
    fi
    verify "$runtime" dos-ising2d L=34 walkers=77 group_size=20
    verify "$runtime" dos-ising3d L=12 walkers=37 group_size=20
    vectors=(pinned lanes=8 counts=own popcount=bytes)
    teams=(pinned home=local item_cells=2 work_group=64)
    verify "$runtime" dos-ising2d 'L=[4, 8, 16, 18, 64, 130, 512]' walkers=2 "${vectors[@]}"
    verify "$runtime" dos-ising2d 'L=[4, 16, 130, 512]' walkers=2 "${teams[@]}"
    verify "$runtime" dos-ising3d 'L=[4, 16, 64]' walkers=2 "${vectors[@]}"
    verify "$runtime" dos-ising3d 'L=[8, 64]' walkers=2 "${teams[@]}"
done
