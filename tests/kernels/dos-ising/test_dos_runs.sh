#!/usr/bin/env bash
# The ladder method through `simulate`: refusals, its files, and resuming with other settings.
source tests/support/simulate.sh

refuses "Use 6 or 8" dos-ising2d L=7
refuses "from 4 to 64" dos-ising3d L=66
refuses "Use auto, or at least 512" dos-ising2d L=64 walkers=511
refuses "errors need 2 to 100 groups" dos-ising2d group_size=2
refuses "the other 12 walkers do not cover the ladder" dos-ising2d group_size=500 \
    simulation.target_error=none

small=(dos-ising2d L=6 lanes=8 counts=own popcount=bytes simulation.beta_points=5 --no-figures)
run 0 simulate_into "$tmp/whole" "${small[@]}" simulation.target_error=none simulation.production=6e7
assert_equal "ladder ok" "$(record "$tmp/whole" '"\(.method) \(.status)"')"
assert_equal 35 "$(numbers "$tmp/whole/dos.csv" E ln_g error | wc -l)"
assert_equal 5 "$(numbers "$tmp/whole/thermo.csv" abs_m binder_error | wc -l)"
assert_true "$(numbers "$tmp/whole/ladder.csv" walkers | paste -sd +) == 512"

# Production in pieces is the unbroken run.
parts=("$tmp/parts" "${small[@]}" simulation.target_error=none)
run 0 simulate_into "${parts[@]}" simulation.production=2e7
run 0 simulate_into "${parts[@]}" simulation.production=6e7 --resume
assert cmp "$tmp/whole/dos.csv" "$tmp/parts/dos.csv"
assert cmp "$tmp/whole/thermo.csv" "$tmp/parts/thermo.csv"
run 2 simulate_into "${parts[@]}" simulation.production=2e7 --resume
assert_has "$err" "Ask for more"

# A target that would have more walkers by default, beyond the limit and then without it.
aimed=("${parts[@]}" simulation.target_error=0.0004 --resume)
run 1 simulate_into "${aimed[@]}" simulation.production=7e7
assert_has "$err" "Raise the limit simulation.production or set it to auto"
run 0 simulate_into "${aimed[@]}" simulation.production=auto
assert_has "$err" "continues with problem.walkers=512"
assert_true "$(record "$tmp/parts" .results.rms_error) <= 0.0004"

# A short thermalisation is obeyed with a warning, and can be made up for.
short=("$tmp/short" "${small[@]}")
run 0 simulate_into "${short[@]}" simulation.thermalisation=20
assert_matches "$err" "may leave a bias.*thermalisation to 38"
run 2 simulate_into "${short[@]}" simulation.thermalisation=10 --resume
assert_has "$err" "has made 20 steps of it"
run 0 simulate_into "${short[@]}" simulation.thermalisation=auto --resume
assert_lacks "$err" "may leave a bias"

# So many walkers overshoot the target, and the advice says by how much.
run 0 simulate_into "$tmp/many" "${small[@]}" walkers=16384
assert_matches "$err" "problem.walkers=[0-9]+ and simulation.target_error=0.00[0-9]+ would reach"
