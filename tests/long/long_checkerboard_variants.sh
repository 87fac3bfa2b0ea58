#!/usr/bin/env bash
# The checkerboard family against its references: every knob value on every runtime, and the ends of
# the settings' ranges. RUNTIMES may name fewer.
source tests/support/variants.sh

for runtime in ${RUNTIMES:-pocl intel oclgrind}; do
    if [[ $runtime == oclgrind ]]; then
        verify oclgrind ising2d L=16 walkers=2
        verify oclgrind ising3d L=4 walkers=2 update=heat_bath
        verify oclgrind potts2d L=6 walkers=2 q=5
        verify oclgrind ising2d pinned L=128 walkers=1 hits=2 tile_width=64 bits=4 tiles=local \
            work_group=16
        verify oclgrind potts2d pinned L=128 walkers=1 q=3 bits=4 'lanes=[1, 4]'
        verify oclgrind spinglass dimensions=2 L=6 temperatures=2 swap_every=2 walkers=3 share=32
        verify oclgrind heisenberg2d L=32 walkers=1 'hits=[1, 2]' tile_width=16 tile_height=4
        continue
    fi
    verify "$runtime" ising2d L=130 walkers=3
    verify "$runtime" ising3d L=12 walkers=3
    verify "$runtime" potts2d L=256 walkers=2 q=10
    verify "$runtime" ising2d L=256 walkers=2 hits=3 tile_width=64 tile_height=16 bits=13
    glass=(spinglass swap_every=2 walkers=1100)
    verify "$runtime" "${glass[@]}" dimensions=2 L=10 temperatures=5 share=1
    verify "$runtime" "${glass[@]}" dimensions=3 L=8 temperatures=2 share=1024
    verify "$runtime" "${glass[@]}" dimensions=3 L=6 temperatures=3 share=32 bits=16 update=heat_bath
    verify "$runtime" heisenberg2d L=64 walkers=2 'precision=[double, single, fast]'
    verify "$runtime" heisenberg2d L=64 walkers=2 hits=2 tile_height=4

    # Tiles with halos on all three axes, the ends of the range of q, and the largest glasses.
    verify "$runtime" ising3d pinned L=128 walkers=1 hits=2 tile_width=64 'tiles=[global, local]'
    verify "$runtime" potts2d pinned L=20 walkers=3 'q=[2, 4, 17, 128, 255]' 'packing=[bits, bytes]'
    verify "$runtime" potts2d pinned L=128 q=255 walkers=2 hits=2 tile_width=64 lanes=8
    verify "$runtime" ising3d pinned L=66 walkers=2 update=heat_bath bits=9 tiles=local tile_limit=4 \
        work_group=16
    largest=(spinglass pinned temperatures=3 walkers=33 share=32 tiles=16)
    verify "$runtime" "${largest[@]}" dimensions=2 L=512
    verify "$runtime" "${largest[@]}" dimensions=3 L=64
done
