#!/usr/bin/env bash
# The speed targets of muca-ising2d on a CPU, each a ratio from one run: the winner against the
# random-number floor. The speed-up over the baseline depends on the processor, and has no target.
# Takes about five minutes.
# shellcheck source=tests/support/lib.sh
source tests/support/lib.sh

# check NAME ALLOWANCE LAUNCHER...
check() {
    run 0 "${@:3}" "$MUCA_BENCH" configs/cpu.yaml --out "$tmp/$1" --set coverage=false \
        --set 'problem.L=[8, 16, 32, 64, 128]' --set budget="${BUDGET:-150}"
    cat "$out"
    jq -rs --arg runtime "$1" --argjson allowance "$2" '
        (map(select(.type == "candidate") | {key: (.id | tostring), value: .ns}) | from_entries) as $ns
        | . as $records | .[] | select(.type == "job" and .workload == "muca-ising2d") | . as $job
        | [$records[] | select(.job == $job.job)] as $own
        | ($own[] | select(.type == "verdict")) as $verdict
        | $ns[$verdict.winner | tostring] as $winner
        | ($winner / ([$own[] | select(.type == "floor" and .name == "random").ns] | last)) as $ratio
        | ($ns[$verdict.baseline | tostring] / $winner) as $gain
        | ($allowance * (if .problem.L <= 16 then 2.5 elif .problem.L <= 64 then 3.5 else 5 end)) as $most
        | "\(if $ratio <= $most then "met" else "MISSED" end): \($runtime), L=\(.problem.L): \($ratio * 100 | round / 100) times the floor, at most \($most); speed-up \($gain * 10 | round / 10)"
        ' "$tmp/$1/journal.jsonl" | tee -a "$tmp/targets"
}

need jq
allowance=1.5
! grep -qw avx512vbmi /proc/cpuinfo || allowance=1
check PoCL "$allowance" env OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
assert_equal 5 "$(wc -l <"$tmp/targets")"
! have_intel || check Intel 1.5 on_intel
assert_lacks "$tmp/targets" MISSED
