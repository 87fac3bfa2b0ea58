#!/usr/bin/env bash
# muca-ising2d: every knob value on every runtime, at two sizes.
# shellcheck source=tests/support/lib.sh
source tests/support/lib.sh

verify=("$MUCA_BENCH" verify --set workload=muca-ising2d --set problem.walkers=77
    --set compile_deadline=10m)
# L = 6 is no power of two, and leaves room for every home. L = 24 needs buckets and has windows.
small=("${verify[@]}" --set problem.L=6)
large=("${verify[@]}" --set problem.L=24 --set problem.measure=transitions --set problem.rounds=7
    --set problem.group_size=10 --set 'knobs.work_group=[1, 4]' --set 'knobs.lanes=[1, 8, 16]'
    --set 'knobs.depth=[1, 4]' --set 'knobs.weights=[global, local]' --set knobs.copies=1
    --set 'knobs.window=[0, 100]' --set knobs.home=global --set knobs.lattice=bits
    --set problem.site_order=checkerboard)

check_all() {
    run 0 "$@" "${small[@]}"
    assert_matches "$out" '^[1-9][0-9] ok, [0-9] declined, 0 failed'
    run 0 "$@" "${large[@]}"
    assert_matches "$out" '^ok .* window=100'
}

# Oclgrind reports races and bad accesses on standard error.
simulate_cleanly() {
    run 0 oclgrind --data-races --local-mem-size 262144 "$@"
    assert_equal "" "$(head -n 20 "$err")"
}

check_all env
if have_intel; then
    check_all on_intel
fi
if have oclgrind; then
    simulate_cleanly "$BUILD/tests/tools/work_groups"
    # It is slow, so large work-groups and the large table of quads get shorter runs of their own.
    simulate_cleanly "${small[@]}" --set problem.walkers=21 --set 'knobs.work_group=[1, 2]' \
        --set 'knobs.counting=[each, runs, pairs]'
    assert_matches "$out" '^ok .* lookup=permute'
    simulate_cleanly "${large[@]}" --set problem.walkers=11 --set 'knobs.counting=[each, pairs]'
    simulate_cleanly "${verify[@]}" --set problem.L=4 --set problem.walkers=5 \
        --set knobs.counting=quads --set knobs.work_group=1 --set knobs.copies=1 \
        --set 'knobs.lanes=[1, 16]' --set knobs.depth=4 --set knobs.weights=global
else
    skip_part "Oclgrind is not installed"
fi
