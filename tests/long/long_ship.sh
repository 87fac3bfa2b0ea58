#!/usr/bin/env bash
# Every workload's header, against its planner.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/shipping.sh
need jq

for file in variants/*.yaml; do
    workload=$(basename "$file" .yaml)
    [[ $workload != floor-* ]] || continue
    problem='{L: 8, walkers: 64}'
    [[ $workload != *potts2d ]] || problem='{L: 8, walkers: 64, q: 3}'
    winner "$tmp/$workload.jsonl" "$workload" "$problem" '{}'
    SECONDS=0
    ship "$tmp/$workload" "$tmp/$workload.jsonl"
    echo "$workload: $(wc -c <"$tmp/$workload/best.h") bytes, $SECONDS s"
    for L in 6 30; do
        assert_header_plans "$tmp/$workload" "$tmp/$workload.jsonl" $L
    done
    "$tmp/$workload/look_up" sizes 'AMD EPYC (PoCL)' 40 >"$tmp/tuned"
    assert test -s "$tmp/tuned"
    for device in 'NVIDIA L4' 'Intel Xeon' unheard-of; do
        assert_equal "$(<"$tmp/tuned")" "$("$tmp/$workload/look_up" sizes "$device" 40)"
    done
done
