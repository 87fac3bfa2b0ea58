#!/usr/bin/env bash
# muca-ising2d against its reference: each code path on PoCL, Intel's runtime and Oclgrind.
# long_muca_variants.sh has every knob value on all three.
source tests/support/variants.sh

# L = 6 is no power of two, and leaves room for every home.
small=(muca-ising2d pinned L=6 walkers=77)
verify pocl "${small[@]}" weights=constant histogram=local copies=4 work_group=64 home=local
verify pocl "${small[@]}" weights=image2d counting=runs work_group=8 sites=shared depth=2
verify pocl "${small[@]}" histogram=private counting=quads lanes=4 lattice=bits home=registers
! grep -qw avx2 /proc/cpuinfo ||
    verify pocl "${small[@]}" histogram=private lanes=8 lattice=bits sites=batch lookup=gather

# L = 24 needs buckets and has windows.
large=(muca-ising2d pinned L=24 measure=transitions rounds=7 group_size=10 lattice=bits
    site_order=checkerboard)
window=(weights=local histogram=local window=100 work_group=4)
bytes=(lookup=permute lanes=8 depth=4 sites=batch)
for runtime in pocl intel; do
    verify $runtime "${large[@]}" walkers=77 "${window[@]}" counting=runs sites=own lanes=4
    ! grep -qw avx2 /proc/cpuinfo ||
        verify $runtime "${large[@]}" walkers=77 "${bytes[@]}" histogram=private counting=pairs
    ! grep -qw avx512bw /proc/cpuinfo ||
        verify $runtime "${large[@]}" walkers=77 "${bytes[@]}" lanes=16
done
small+=(walkers=21)
verify intel "${small[@]}" weights=image2d histogram=private counting=quads lanes=2 lattice=bits \
    home=registers
! have_intel || run 0 on_intel "$BUILD/tests/kernels/common/test_philox"

verify oclgrind "${large[@]}" walkers=11 "${window[@]}" depth=2 sites=shared
verify oclgrind "${large[@]}" walkers=3 "${bytes[@]}"
verify oclgrind "${small[@]}" "${bytes[@]}" lattice=bits histogram=private counting=pairs
verify oclgrind "${small[@]}" weights=constant counting=runs
verify oclgrind "${small[@]}" walkers=3 weights=image2d lanes=2 lattice=bits home=registers sites=batch
