#!/usr/bin/env bash
# The gate on configs/amd.yaml's four winners on PoCL: 20 retimings with nothing changed, and four
# with a planted fault. Takes about 20 minutes. KEEP names a folder that receives the runs.
source tests/support/lib.sh
need jq
need_shim
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
runs=${KEEP:-$tmp}

run 0 "$MUCA_BENCH" configs/amd.yaml --out "$runs/tuned"

# retime NAME [PREFIX...]: prints its name, exit status and seconds.
retime() {
    local status=0 began=$SECONDS
    "${@:2}" "$MUCA_BENCH" retime "$runs/tuned" --out "$runs/$1" --fail-slower 15% \
        >"$runs/$1.out" 2>"$runs/$1.err" || status=$?
    echo "$1 $status $((SECONDS - began))"
}

{
    retime unchanged-1 env POCL_CACHE_DIR="$tmp/cold"
    for repeat in {2..20}; do
        retime "unchanged-$repeat"
    done
} | tee "$tmp/unchanged"
read -r passes slower longest < <(awk '{ n[$2]++; if ($3 > t) t = $3 } END { print n[0] + 0, n[1] + 0, t }' "$tmp/unchanged")
echo "Unchanged: $passes of 20 pass, $slower say slower, and the longest took $longest s"

# planted FAULT VERDICT: it strikes at L=32 alone.
planted() {
    SHIM_FAULTS="$1:-DL=32\b" retime "$1" on_shim cpu | tee "$tmp/planted"
    assert_matches "$tmp/planted" "^$1 1 "
    assert_has "$runs/$1.err" "$2 in 1 of 4"
}
planted compiler-error broken
planted wrong-results broken
planted slow 'more than 15% slower'
run 0 "$MUCA_BENCH" retime "$runs/tuned" --out "$runs/one-size" -L 8 --budget 1s
run 1 "$MUCA_BENCH" compare "$runs/tuned" "$runs/one-size" --fail-slower 15%
assert_has "$err" 'missing in 3'

assert_true "$passes >= 16"
assert_true "$slower <= 1"
assert_true "$longest < 60"
