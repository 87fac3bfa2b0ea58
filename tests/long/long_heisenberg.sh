#!/usr/bin/env bash
# heisenberg2d: the series to 10⁻⁴ in every precision, and a resumed run.
source tests/support/heisenberg.sh

hot=(heisenberg2d layout=planes lanes=8 L=32 measure_every=2 tile_width=16 tile_height=4
    'simulation.betas=[0.1,0.3,0.5]' simulation.thermalisation=200 simulation.measurements=8000
    --no-figures)
for setting in precision=double precision=fast hits=3 precision=single; do
    run 0 simulate_into "$tmp/$setting" "${hot[@]}" "$setting"
    assert_series "$tmp/$setting" 1e-4
done

# Cut short, and resumed with another variant, a run gives the same results.
simulation "$tmp/resumed" "${hot[@]}" lanes=1 layout=triples simulation.checkpoint_every=1s
interrupt TERM "$tmp/resumed/checkpoint" 1 "${command[@]}"
assert_equal 1 "$status"
run 0 simulate_into "$tmp/resumed" "${hot[@]}" lanes=16 --resume
assert cmp "$tmp/precision=single/thermo.csv" "$tmp/resumed/thermo.csv"
