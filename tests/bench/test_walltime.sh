#!/usr/bin/env bash
# The walltime bounds the whole command, and a run that is cut short keeps what it has done.
source tests/support/simulate.sh
need_shim

echo 'workload: muca-ising2d' >"$tmp/endless.yaml"
job=("$MUCA_BENCH" simulate "$tmp/endless.yaml" --set problem.L=4 --set problem.walkers=64
    --set compile_deadline=10m --set simulation.production=1e5)
endless=("${job[@]}" --set simulation.production=1e15)
pin histogram=private 'lanes=[1,4]'
open=("${variant[@]}")
pin histogram=private

kept_steps() {
    sed -n '2{p;q}' "$1/checkpoint" | jq .notes.steps
}

# Where no variant can be had in time, the command stops, and names a walltime that serves.
SHIM_FAULTS=compiler-hang run 1 on_shim cpu timeout 20 "${job[@]}" "${open[@]}" \
    --out "$tmp/hung" --set simulation.walltime=1s
assert_has "$err" "stopped by the walltime while"
advice=$(grep -o 'simulation.walltime=[0-9]*s' "$err")
run 0 on_shim cpu "${job[@]}" "${variant[@]}" --out "$tmp/hung" --resume --set "$advice" --no-figures

# With no time to tune, and a faster variant that never compiles or is wrong, the plain one runs.
SHIM_FAULTS=compiler-hang:LANES=4 run 1 on_shim cpu timeout 20 "${endless[@]}" "${open[@]}" \
    --out "$tmp/short" --set simulation.walltime=4s
assert_has "$err" "but not tuned"
assert_has "$err" "stopped by the walltime, with a checkpoint"
assert_equal 1 "$(record "$tmp/short" '.sessions[-1].knobs.lanes')"
steps=$(kept_steps "$tmp/short")
assert_true "$steps > 0"
SHIM_FAULTS=wrong-results:LANES=4 run 0 on_shim cpu "${job[@]}" "${open[@]}" --out "$tmp/wrong" \
    --set simulation.walltime=50s --no-figures
assert_equal 1 "$(record "$tmp/wrong" '.sessions[-1].knobs.lanes')"

# Without a walltime, a resumed run neither tunes nor waits five minutes before it keeps something.
interrupt KILL "$tmp/short/checkpoint" 0.2 "${endless[@]}" "${open[@]}" --out "$tmp/short" --resume
assert_lacks "$err" "tuning for"
assert_equal 4 "$(record "$tmp/short" '.sessions[-1].knobs.lanes')"
assert_true "$(kept_steps "$tmp/short") > $steps"
assert_true "$(sed -n '2{p;q}' "$tmp/short/checkpoint" | jq .notes.wall_s) < 100"
assert_equal 0 "$(find "$XDG_DATA_HOME" -path '*/winners/*.json' | wc -l)"

# Figures that take too long are left to `report`, and the results stand.
mkdir "$tmp/bin"
printf '#!/bin/sh\nexec sleep 60\n' >"$tmp/bin/gnuplot"
chmod +x "$tmp/bin/gnuplot"
PATH=$tmp/bin:$PATH run 0 timeout 20 "${job[@]}" "${variant[@]}" --out "$tmp/hung" --resume \
    --set simulation.walltime=2s
assert_has "$err" "run 'muca-bench report'"
assert test -s "$tmp/hung/report.html"
if have gnuplot; then
    run 0 "$MUCA_BENCH" report "$tmp/hung"
    assert test -s "$tmp/hung/figures/ln_g.svg"
else
    skip_part "gnuplot is not installed"
fi
