#!/usr/bin/env bash
# swendsen-wang through the commands: refusals, `simulate`, and the times of phases.
source tests/support/variants.sh
source tests/support/journal.sh

refuses "from 2 to 255" swendsen-wang q=256
refuses "from 2 to 32768" swendsen-wang L=1
refuses "there is room for" swendsen-wang L=4096 walkers=100000

short=(swendsen-wang L=21 walkers=16 simulation.thermalisation=100 simulation.measurements=300
    'simulation.betas=[0.3, 0.5]' simulation.start=random --no-figures)
run 0 simulate_into "$tmp/whole" "${short[@]}"
assert_has "$tmp/whole/simulation.json" "\"updates\": $((2 * 400 * 16 * 21 * 21))"
while read -r energy error exact; do
    assert_true "($energy - $exact)^2 < (4 * $error)^2 && $error < 0.01"
done < <(paste -d ' ' <(numbers "$tmp/whole/thermo.csv" energy energy_error) \
    <(numbers "$tmp/whole/exact_thermo.csv" energy))

choose swendsen-wang L=21 walkers=16 pinned
run 0 "$MUCA_BENCH" configs/swendsen-wang.yaml --device cpu --out "$tmp/tuned" "${sets[@]}" \
    --set floors=false --set coverage=false --set evaluations=1 --set budget=2s
assert_has "$out" "time by phase"
assert_has "$tmp/tuned/report.html" "Time by phase"
table=$tmp/tuned/tables/phases.csv
assert_equal "bonds labelling joining flip measurement" "$(columns "$table" phase | paste -sd ' ')"
for row in {1..5}; do
    assert_true "$(cell "$table" ns/flip "$row") > 0"
done
assert_true "($(numbers "$table" '% of a step' | paste -sd +) - 100)^2 < 9"
