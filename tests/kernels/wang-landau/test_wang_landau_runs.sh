#!/usr/bin/env bash
# wang-landau through the commands. long_wang_landau_variants.sh has every knob value on every runtime.
source tests/support/variants.sh
need jq

odd=(wang-landau L=6 window=11 walkers=77)
verify pocl "${odd[@]}" pinned table=local work_group=64 lanes=2 depth=2
verify pocl "${odd[@]}" pinned rounds=7 lanes=16 lattice=bits sites=batch
shared=(pinned table=local work_group=8 depth=2 lattice=bits sites=shared)
verify intel "${odd[@]}" "${shared[@]}" home=local
verify intel "${odd[@]}" pinned lanes=8 lattice=bits sites=batch home=registers
verify oclgrind "${odd[@]}" "${shared[@]}" walkers=19
verify oclgrind "${odd[@]}" pinned lanes=8 lookup=gather walkers=11

refuses "L: 7 is odd" wang-landau L=7
refuses "16 runs of 8 windows need at least 128 walkers" wang-landau walkers=127
refuses "under the flatness schedule the error stops falling" wang-landau \
    simulation.schedule=flatness simulation.target_error=0.1
refuses "beta_min: it is above beta_max" wang-landau simulation.beta_min=2

small=(wang-landau L=6 window=11 walkers=230 simulation.final_ln_f=5e-5)
run 0 simulate_into "$tmp/whole" "${small[@]}" lanes=4 lattice=bits
assert_has "$out" "RMS deviation from the exact ln g"
assert_has "$tmp/whole/report.html" "16 independent runs of 7 energy windows"
if have gnuplot; then
    for figure in ln_g deviation specific_heat accuracy schedule; do
        assert test -s "$tmp/whole/figures/$figure.svg"
    done
fi

# A run that is cut resumes with another variant, to the same bits.
run 1 simulate_into "$tmp/cut" "${small[@]}" --no-figures simulation.walltime=1s
assert_has "$err" "stopped by the walltime"
run 0 simulate_into "$tmp/cut" "${small[@]}" --no-figures --resume lanes=4 lattice=bits table=local
for table in dos thermo schedule estimates; do
    assert cmp "$tmp/whole/$table.csv" "$tmp/cut/$table.csv"
done

# Its weights are flat at once, and muca goes straight on to production.
choose muca-ising2d pinned L=6 walkers=16384 histogram=private lanes=4 simulation.production=1e6 \
    "simulation.start_from=$tmp/whole/weights.csv"
run 0 "$MUCA_BENCH" simulate configs/simulate-muca.yaml --device cpu --out "$tmp/muca" \
    --no-figures "${sets[@]}"
assert_equal 1 "$(jq "$(by_value .results.iterations)" "$tmp/muca/simulation.json")"
