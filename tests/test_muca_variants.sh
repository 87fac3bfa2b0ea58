#!/usr/bin/env bash
# Every value of every knob gives the reference's bits, on each implementation at hand.
# shellcheck source=tests/support/lib.sh
source tests/support/lib.sh

verify=("$MUCA_BENCH" verify --set workload=muca-ising2d --set problem.walkers=77)
# L = 6 is no power of two, and leaves room for every home. L = 24 needs buckets and has windows.
small=("${verify[@]}" --set problem.L=6)
large=("${verify[@]}" --set problem.L=24 --set problem.measure=transitions --set problem.rounds=7
    --set problem.group_size=10 --set 'knobs.work_group=[1, 4]' --set 'knobs.lanes=[1, 8, 16]'
    --set 'knobs.depth=[1, 4]' --set 'knobs.weights=[global, local]' --set knobs.copies=1
    --set 'knobs.window=[0, 100]' --set knobs.home=global --set knobs.lattice=bits)

check_all() {
    run 0 "$@" "${small[@]}"
    assert_matches "$out" '^[1-9][0-9] ok, [0-9] declined, 0 failed'
    cat "$err" >"$tmp/messages"
    run 0 "$@" "${large[@]}"
    assert_matches "$out" '^ok .* window=100'
    cat "$err" >>"$tmp/messages"
}

check_all env
! have_intel || check_all on_intel
if have oclgrind; then
    check_all oclgrind --data-races --local-mem-size 262144 --log "$tmp/oclgrind.log"
    assert_equal "" "$(head -n 20 "$tmp/oclgrind.log")"
else
    skip_part "Oclgrind is not installed"
fi
