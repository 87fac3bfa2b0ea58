#!/usr/bin/env bash
# muca-potts2d through the commands: code paths against the reference, refusals, and a simulation.
# long_muca_potts_variants.sh tries every knob value on every runtime.
source tests/support/variants.sh
need jq

fast=(histogram=private lanes=16 depth=4 lattice=bits sites=batch)
odd=(muca-potts2d pinned L=5 walkers=77)
verify pocl "${odd[@]}" weights=image2d histogram=local copies=4 counting=runs work_group=64
verify pocl "${odd[@]}" weights=constant lanes=4 home=local work_group=8
verify pocl muca-potts2d pinned L=7 q=17 walkers=77 measure=transitions group_size=10 weights=local \
    histogram=local window=30 work_group=4 depth=2 lattice=bits site_order=checkerboard
verify intel muca-potts2d pinned L=6 walkers=131 measure=transitions "${fast[@]}" depth=8 counting=pairs \
    site_order=checkerboard
verify oclgrind muca-potts2d pinned L=3 q=3 walkers=21 measure=transitions weights=local \
    histogram=local work_group=4 depth=4 lattice=bits sites=shared home=local
verify oclgrind muca-potts2d pinned L=3 walkers=3 lanes=8 depth=2 histogram=private \
    site_order=checkerboard

refuses "from 2 to 255" muca-potts2d q=256
refuses "with q = 2 an odd torus" muca-potts2d q=2 L=7
refuses "the window holds 3 energies" muca-potts2d simulation.energy_max=-506
refuses "above beta_max, which is 2.85" muca-potts2d simulation.beta_max=auto simulation.beta_min=3

small=(muca-potts2d "${fast[@]}" L=8 walkers=1024 simulation.production=2e8)
run 0 simulate_into "$tmp/whole" "${small[@]}"
assert_matches "$out" '^latent heat \(0\.696049 at infinite L\) +0\.7[234][0-9]+\([0-9]+\)'
assert_lacks "$err" warning
assert_equal "-128 -124 -122 -121" "$(columns "$tmp/whole/dos.csv" E | head -n 4 | paste -sd' ')"
assert_true "($(columns "$tmp/whole/coexistence.csv" beta_equal_weight) - 1.426)^2 < 0.012^2"
assert_true "$(columns "$tmp/whole/coexistence.csv" interface_tension) < 0.1" # not a sparse level's
assert_equal 2 "$(columns "$tmp/whole/distributions.csv" beta | uniq | wc -l)"
assert_has "$tmp/whole/report.html" "interface tension (0.047351 at infinite L)"
! have gnuplot || assert test -s "$tmp/whole/figures/distributions.svg"

# Stopped at once and resumed, a run gives the same files.
run 1 simulate_into "$tmp/cut" "${small[@]}" simulation.walltime=1s --no-figures lanes=1 depth=1
assert_has "$err" "stopped by the walltime"
run 0 simulate_into "$tmp/cut" "${small[@]}" --no-figures --resume
assert cmp "$tmp/whole/coexistence.csv" "$tmp/cut/coexistence.csv"
assert cmp "$tmp/whole/thermo.csv" "$tmp/cut/thermo.csv"

window=("$tmp/window" "${small[@]}" --no-figures simulation.energy_max=-80 simulation.production=2e7)
run 1 simulate_into "${window[@]}"
assert_has "$err" "Set simulation.beta_min and beta_max to auto and continue with --resume"
assert_equal "outside the energy window" "$(columns "$tmp/window/thermo.csv" status | sort -u)"
run 0 simulate_into "${window[@]}" simulation.beta_min=auto simulation.beta_max=auto --resume
assert_equal ok "$(columns "$tmp/window/thermo.csv" status | sort -u)"
assert_has "$err" "does not show two whole peaks within the energy window"
assert test ! -e "$tmp/window/coexistence.csv"
