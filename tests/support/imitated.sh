# shellcheck shell=bash
# Tuning on imitated devices, and what must hold of every such run. Source it in place of lib.sh.
source tests/support/lib.sh
need jq
need_shim

# Each vendor's config, a profile of one of its devices, and that device's label.
# shellcheck disable=SC2034
vendors=(
    'amd|gfx1030|AMD Radeon RX 6800 XT (ROCm)'
    'amd|mi300x|AMD Instinct MI300X (ROCm)'
    'nvidia|rtx3090|NVIDIA GeForce RTX 3090 (NVIDIA)'
    'intel|intel-igpu|Intel UHD Graphics 730 (Intel)'
    'apple|m1-max|Apple M1 Max (Apple)'
)

# settings KEY=VALUE...: fills the array `sets` with --set options for a small run.
settings() {
    local setting
    sets=()
    for setting in problem.walkers=300 floors=false budget=1ms "$@"; do
        sets+=(--set "$setting")
    done
}

# The knobs of the plain layout, which builds fastest, but for the work-group size.
# shellcheck disable=SC2034
plain=(knobs.{weights,histogram,home}"=global" knobs.{lanes,depth,copies}"=1" knobs.lattice=bytes
    knobs.counting=each knobs.window=0 knobs.sites=own knobs.lookup=lanes)

# tune STATUS PROFILES CONFIG KEY=VALUE...: a run, from an empty store, into a new folder $folder.
tune() {
    settings "${@:4}"
    folder=$(mktemp -d -p "$tmp")
    XDG_DATA_HOME=$folder.store run "$1" on_shim "$2" "$MUCA_BENCH" "configs/$3.yaml" \
        --out "$folder" "${sets[@]}"
    assert_plausible_run
}

# candidates FILTER: jq's output for the list of the candidates in $folder.
candidates() {
    jq -rs "map(select(.type == \"candidate\")) | $1" "$folder/journal.jsonl"
}

# assert_all SELECTION CONDITION: some candidates are selected, and all meet the condition.
assert_all() {
    [[ $(candidates "map(select($1) | $2) | length > 0 and all") == true ]] ||
        fail "not all of ($1) are ($2):
$(candidates '.[] | "\(.phase) \(.knobs.work_group) \(.status) \(.clock) \(.ns) \(.reason)"')"
}

# The run ended, kept within the device's limits, and claims no time that is too good to be true:
# none below 0.01 ns per flip on a CPU, and no more kernel time than passed on the wall.
assert_plausible_run() {
    assert_equal end "$(tail -n 1 "$folder/journal.jsonl" | jq -r .type)"
    assert_lacks "$SHIM_LOG" violation
    assert_equal 0 "$(candidates 'map(select(.status == "ok") | select(
        (.samples | min) < 0.01 or (.ci_low // .ns) > .ns or .ns > (.ci_high // .ns) or
        (.samples | add) * .steps * .walkers * 1e-9 > 1.1 * .wall_s)) | length')"
}

# assert_winners COUNT LABEL: that many problems have a verified winner, on that device.
assert_winners() {
    assert_equal "$1" "$(jq -s '. as $all | map(select(.type == "verdict") | .winner as $id |
        $all[] | select(.type == "candidate" and .id == $id and .status == "ok")) | length' \
        "$folder/journal.jsonl")"
    assert_equal "$1" "$(grep -cF "$2" "$folder/best.csv")"
    assert_has "$out" "$2"
}
