#!/usr/bin/env bash
# Every knob value of wang-landau gives the reference's bits, on each implementation at hand.
source tests/support/variants.sh

# A processor without AVX-512 declines a gather of 16 lanes, so that knob has runs of its own.
for runtime in pocl intel; do
    verify $runtime wang-landau L=6 window=11 walkers=77 lookup=lanes
    verify $runtime wang-landau L=6 window=11 walkers=77 lookup=gather lanes=8 work_group=2 \
        lattice=bits home=global sites=batch
    verify $runtime wang-landau pinned L=256 window=2000 walkers=70 rounds=7 lanes=8 lattice=bits
done
verify oclgrind wang-landau L=6 window=11 walkers=21 'work_group=[1,2,8,64]'
