#!/usr/bin/env bash
# muca-potts2d: every knob value on every runtime, every width of a site, and the largest lattice.
source tests/support/variants.sh

for runtime in pocl intel; do
    verify "$runtime" muca-potts2d L=5 walkers=77 lookup=lanes
    ! grep -qw avx2 /proc/cpuinfo || verify "$runtime" muca-potts2d pinned L=5 walkers=77 \
        histogram=private lanes=8 depth=4 lattice=bits sites=batch lookup=gather
    verify "$runtime" muca-potts2d L=24 q=20 walkers=77 measure=transitions group_size=10 rounds=7 \
        'work_group=[1, 4]' 'lanes=[1, 16]' copies=1 lookup=lanes 'counting=[each, runs]' \
        site_order=checkerboard
    verify "$runtime" muca-potts2d pinned L=6 'q=[2, 3, 4, 16, 255]' walkers=77 lattice=bits lanes=4 \
        'depth=[1, 4]'
done
verify oclgrind muca-potts2d L=3 walkers=19 'work_group=[1, 2]' 'copies=[1, 4]'
verify oclgrind muca-potts2d pinned L=5 q=17 walkers=19 measure=transitions group_size=5 \
    work_group=8 weights=local histogram=local 'window=[0, 20]' sites=shared lattice=bits \
    site_order=checkerboard
verify pocl muca-potts2d pinned L=512 q=255 walkers=70 lattice=bits lanes=8 depth=4
