#!/usr/bin/env bash
# The Blume-Capel example, built outside the tree against the installed library, and used as
# docs/library.md says.
source tests/support/installed.sh
need jq
run 0 installing install PREFIX="$tmp/prefix"
build_example "$tmp/prefix" "$tmp/example"
cd "$tmp/example"
problem=(devices=cpu problem.L=4 problem.walkers=256)

# matches_enumeration FOLDER D [ENERGIES]: its dos.csv has the exact energies, or the first few of
# them, and ln g within its errors.
matches_enumeration() {
    "$BUILD/tests/tools/blume_capel_counts" "$2" | sed -n "1,$((${3:-999} + 1))p" >"$tmp/exact.csv"
    assert_equal "$(cut -d, -f1 "$tmp/exact.csv")" "$(cut -d, -f1 "$1/dos.csv")"
    read -r count worst rms sigma < <(numbers "$1/dos.csv" ln_g error |
        paste <(tail -n +2 "$tmp/exact.csv" | cut -d, -f2) - | LC_ALL=C awk '
        { d = ($2 - $1) ^ 2; n++; sum += d; if (d > worst) worst = d
          if ($3 > 0) sigmas += d / $3 ^ 2 }
        END { print n, sqrt(worst), sqrt(sum / n), sqrt(sigmas / n) }')
    echo "D=$2: $count energies; ln g is off by $rms (RMS), at most $worst; $sigma errors (RMS)"
    assert_true "$worst < 0.05 && $sigma > 0.2 && $sigma < 2.5"
}

few=(knobs.work_group=16 knobs.home=global budget=3s)
run 0 ./blume-capel tune tuned "${problem[@]}" "${few[@]}"
assert_matches "$out" 'work_group 16, .* [0-9.]+ ns per update'
winner=$(cat "$out")
run 0 "$tmp/prefix/bin/muca-bench" best tuned --format json
assert_equal "blume-capel true" "$(jq -r '.best[0] | "\(.workload) \(.verified)"' "$out")"
assert_lacks "$err" stale
run 2 ./blume-capel tune tuned "${problem[@]}"
assert_has "$err" "holds an earlier run"

# It finds the stored winner, with its time, and the library adds nothing to the output.
run 0 ./blume-capel simulate run "${problem[@]}" simulation.production=1e8 simulation.magnetisation=true
assert_equal "$winner"$'\n'"run/dos.csv has $(($(wc -l <run/dos.csv) - 1)) energies" "$(cat "$out")"
assert_equal "" "$(grep -vE '^(iteration|thermalisation|production)' "$err" || true)"
matches_enumeration run 1
run 0 "$tmp/prefix/bin/muca-bench" report run
assert_has run/report.html "blume-capel, L = 4"

# Another field, on the remaining knob values, in a window that is normalised by the ground states.
pinned=(knobs.work_group=1 knobs.counting=local knobs.home=private)
run 0 ./blume-capel simulate window "${problem[@]}" "${pinned[@]}" problem.D=2 \
    simulation.production=5e7 simulation.energy_max=30
matches_enumeration window 2 $(($("$BUILD/tests/tools/blume_capel_counts" 2 | awk -F, '$1 <= 30' | wc -l)))

# At L=8, ln g jumps near both ends. Weights that smoothed it would never give a flat histogram.
run 0 ./blume-capel simulate jagged "${problem[@]}" "${pinned[@]}" problem.L=8 simulation.production=0
assert_equal true "$(jq .results.converged jagged/simulation.json)"

# The library and its workers heed HIP's mask. A cache that PoCL cannot write is named.
if [[ -f /etc/OpenCL/vendors/pocl.icd ]]; then
    need_shim
    brief=("${problem[@]}" "${pinned[@]}" simulation.production=0)
    run 0 on_shim mi300a-0,mi300a-1 HIP_VISIBLE_DEVICES=1 ./blume-capel simulate masked "${brief[@]}" devices=gpu
    assert_equal "context: mi300a-1" "$(grep ^context "$SHIM_LOG" | sort -u)"
    run 1 env POCL_CACHE_DIR=/dev/null/cache OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd \
        ./blume-capel simulate homeless "${brief[@]}"
    assert_has "$err" "Set POCL_CACHE_DIR"
fi

# A wrong variant and one that crashes are caught in workers, and the right one still wins.
cp blume-capel.cl correct.cl
sed -i -e 's/^        ++\*cell;/        *cell += 2;/' \
    -e 's/^    barrier(CLK_LOCAL_MEM_FENCE);$/&\n    if (WORK_GROUP == 16) __builtin_trap();/' blume-capel.cl
sed -i '/^baseline/d; /^start:/,$d' variants.yaml
run 0 ./blume-capel tune faulty "${problem[@]}" knobs.work_group=1,16 knobs.home=global \
    search=exhaustive budget=10m evaluations=4
assert_has "$out" "counting global"
assert_has "$err" "variant 1-local-global is marked wrong"
assert_has "$err" "variant 16-local-global is marked crashed"

# The compiler's own chatter stays in the worker, and its error names the user's line.
sed 's/uint bin = bins\[walker\];/uint bin = binz[walker];/' correct.cl >blume-capel.cl
run 1 ./blume-capel simulate broken "${problem[@]}" "${pinned[@]}"
assert_has "$err" "blume-capel.cl:$(grep -n binz blume-capel.cl | cut -d: -f1):"
assert_equal 1 "$(wc -l <"$err")"

# A checkpoint is not restored by a model that has changed.
cp correct.cl blume-capel.cl
sed -i 's/random\[1\] & 1/random[1] >> 31/' blume-capel.c
MAKEFLAGS='' PKG_CONFIG_PATH=$tmp/prefix/lib/pkgconfig run 0 make
sed -i 's/random.y & 1/random.y >> 31/' blume-capel.cl
run 2 ./blume-capel simulate window "${problem[@]}" "${pinned[@]}" problem.D=2 \
    simulation.production=5e7 simulation.energy_max=30
assert_has "$err" "belongs to another run: problem.model"

# A worker declines a model that is not its parent's.
sed -i -e 's/^enum { SIDE, FIELD };/&\nstatic int late;/' -e 's/^    return twice \/ 2/& + late/' \
    -e 's/^    signal(SIGINT, interrupt);/    late = 1;/' blume-capel.c
MAKEFLAGS='' PKG_CONFIG_PATH=$tmp/prefix/lib/pkgconfig run 0 make
run 1 ./blume-capel simulate late "${problem[@]}" "${pinned[@]}"
assert_has "$err" "the workload behaves differently in a worker"
