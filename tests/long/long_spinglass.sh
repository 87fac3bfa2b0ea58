#!/usr/bin/env bash
# spinglass: the overlap's Binder ratio falls with L above T_c = 1.10, and does not below.
source tests/support/variants.sh

for L in 4 8; do
    run 0 simulate_into "$tmp/$L" spinglass L=$L walkers=4096 share=128 lanes=16 --no-figures \
        'simulation.betas=[0.6,0.66,0.72,0.79,0.86,0.93,1,1.08]'
done
assert_crossing "$tmp/4" "$tmp/8" glass_binder 0.72 1
