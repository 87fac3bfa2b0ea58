#!/usr/bin/env bash
# configs/amd.yaml on PoCL with cold caches, three times: twice idle, and once beside a load that
# comes and goes. Takes about 15 minutes. KEEP names a folder that receives the runs.
# shellcheck disable=SC2016 # the $ in single quotes are for jq
source tests/support/lib.sh
need jq
export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors/pocl.icd}
runs=${KEEP:-$tmp}

# tune NAME
tune() {
    XDG_CACHE_HOME=$tmp/$1.cache XDG_DATA_HOME=$tmp/$1.data POCL_CACHE_DIR=$tmp/$1.pocl \
        run 0 "$MUCA_BENCH" configs/amd.yaml --out "$runs/$1"
    cat "$out"
}

# Every core is kept busy for 1 to 15 s, and then left alone for 1 to 15 s.
load() {
    RANDOM=1
    while [[ -e $tmp/loading ]]; do
        local seconds=$((1 + RANDOM % 15))
        for _ in $(seq "$(nproc)"); do
            timeout "$seconds" sh -c 'while :; do :; done' &
        done
        wait
        sleep $((1 + RANDOM % 15))
    done
}

# half_width NAME: the median over all error bars of all figures, as a fraction of the value.
half_width() {
    LC_ALL=C awk -F, 'FNR > 1 && $4 != "" && $5 > $4 { printf "%f\n", ($5 - $4) / 2 / $3 }' \
        "$runs/$1"/figures/*.csv | jq -s 'sort | .[length / 2 | floor]'
}

# figures NAME: a line of JSON.
figures() {
    jq -cs --arg name "$1" --argjson half_width "$(half_width "$1")" '
        [.[] | select(.type == "job" and .workload == "muca-ising2d").job] as $jobs
        | map(select(.type == "candidate" and .status == "ok")) as $timed
        | [$timed | map(select(.ci_low)) | group_by([.job, .walkers, .knobs])[]
           | . as $same | range(length) as $i | range($i) as $j
           | $same[$i].ci_high < $same[$j].ci_low or $same[$j].ci_high < $same[$i].ci_low] as $pairs
        | {$name, seconds: last.wall_s, warnings: map(select(.cause == "budget")) | length,
           searched: [$jobs[] as $job | $timed | map(select(.job == $job and .phase == "search")) | length],
           repeated: $pairs | length, disjoint: $pairs | map(select(.)) | length,
           $half_width}' "$runs/$1/journal.jsonl"
}

tune idle-1
tune idle-2
touch "$tmp/loading"
load &
tune loaded
rm "$tmp/loading"
wait

for name in idle-1 idle-2 loaded; do
    figures $name
done | tee "$tmp/figures"

# target FILTER: it must hold for the array of the three runs' figures.
target() {
    jq -es "$1" "$tmp/figures" >/dev/null || fail "missed: $1"
}
target 'map(.repeated) | add >= 30'
target '(map(.disjoint) | add) <= 0.05 * (map(.repeated) | add)'
target '.[:2] | all(0 < .half_width and .half_width < 0.1 and 0 < .seconds and .seconds < 300 and .warnings == 0)'
target '.[:2] | all(.searched | add >= 24 and min > 0)'
