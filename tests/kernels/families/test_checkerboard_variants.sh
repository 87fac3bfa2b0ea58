#!/usr/bin/env bash
# The checkerboard family against its references: each code path on some runtime.
# long_checkerboard_variants.sh has every knob value on all three.
source tests/support/variants.sh

tiled=(ising2d pinned L=256 walkers=3 hits=3 tile_width=128)
verify pocl "${tiled[@]}" lanes=8 depth=16 draws=all
verify pocl "${tiled[@]}" tiles=local work_group=64 reduction=local
verify pocl potts2d pinned L=70 walkers=3 q=5 lanes=16 depth=2
verify pocl ising3d pinned L=66 walkers=2 update=heat_bath bits=9 lanes=4 depth=4

unusual=(packing=bytes sublattices=mixed draws=all reduction=local work_group=16 tiles=local)
verify intel ising2d pinned L=70 walkers=5 rounds=7 lanes=16 depth=2
verify intel potts2d pinned L=130 q=5 walkers=3 "${unusual[@]}"
verify oclgrind ising2d pinned L=6 walkers=3 lanes=4
verify oclgrind ising2d pinned L=64 walkers=1 bits=4
verify oclgrind ising3d pinned L=4 walkers=1 hits=2 tile_height=2 "${unusual[@]}"
verify oclgrind potts2d pinned L=16 q=3 walkers=1 tiles=local tile_limit=8 work_group=16

glass=(spinglass L=6 dimensions=2 temperatures=3 swap_every=2 walkers=70 pinned)
verify pocl "${glass[@]}" share=4 bits=16 rounds=7 word=1
verify intel "${glass[@]}" dimensions=3 share=64 update=heat_bath lanes=4 home=local
verify intel "${glass[@]}" L=16 temperatures=1 word=64 work_group=64 tiles=16 order=dealt
verify oclgrind "${glass[@]}" share=16 walkers=33 work_group=32 home=local order=dealt
verify oclgrind "${glass[@]}" dimensions=3 L=4 share=128 temperatures=2 word=64 lanes=2 \
    work_group=32 tiles=4

verify pocl heisenberg2d pinned L=96 walkers=2
vectors=(heisenberg2d pinned layout=planes L=48 walkers=2)
hits=(hits=3 tile_width=8 tile_height=6)
verify pocl "${vectors[@]}" "${hits[@]}" precision=fast layout=rows lanes=2 memory=local work_group=16
verify intel "${vectors[@]}" L=64 precision=fast lanes=16 depth=4 memory=local
verify intel "${vectors[@]}" "${hits[@]}" precision=double layout=triples work_group=16
for memory in global local; do
    verify oclgrind "${vectors[@]}" L=16 walkers=1 hits=2 tile_width=4 tile_height=4 \
        memory=$memory work_group=16
done
verify oclgrind "${vectors[@]}" L=12 walkers=1 memory=local work_group=16 lanes=2 group_height=8
