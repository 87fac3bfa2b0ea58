# shellcheck shell=bash
# For the tests of `best --format ship`. Source it after journal.sh.
# shellcheck disable=SC2016,SC2154 # the dollars are jq's, and lib.sh sets the variables

look_up_source=$PWD/tests/standalone/look_up.c

# winner FILE WORKLOAD PROBLEM KNOBS [DEVICE]: a journal with this winner, from an earlier kernel
# source. The last three are jq objects; DEVICE changes members of a CPU under PoCL.
winner() {
    local defaults
    defaults=$(sed -nE '/^knobs:/,/^$/s/^  ([a-z_]+): \[([^],]+).*/\1: \2,/p' "variants/$2.yaml" |
        sed -E 's/: ([a-z][^,]*)/: "\1"/' | tr -d '\n')
    gunzip <tests/data/formats/tuning-2/journal.jsonl.gz | jq -c --arg workload "$2" "
        if .type == \"job\" then .workload = \$workload | .problem = $3 | .compiled = [\"L\"]
        elif .type == \"candidate\" then .knobs = {${defaults%,}} + $4 | .walkers = ($3).walkers
        elif .type == \"verdict\" then .walkers = ($3).walkers
        elif .type == \"device\" then .info += ${5:-{\}}
        else . end" >"$1"
}

# ship FOLDER ARGUMENT...: export into it, and build look_up there.
ship() {
    run 0 bench best "${@:2}" --format ship --out "$1"
    assert "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Wshadow -Werror -I"$1" -o "$1/look_up" \
        "$look_up_source"
}

# assert_header_plans FOLDER JOURNAL L: the header's launch is the one that `best -L` plans.
assert_header_plans() {
    local hash device
    hash=$(sed -n 's/^ \* source *"\(.*\)"$/\1/p' "$1/best.cl")
    jq -c --arg hash "$hash" 'if .type == "job" then .source_hash = $hash else . end' "$2" \
        >"$tmp/current.jsonl"
    device=$(jq -r '.info.chip // empty' "$2")
    run 0 "$1/look_up" nearest "$device" "$3"
    sed '1d; s/ -DMUCA_BENCH_SEAL.*//' "$out" >"$tmp/unpacked"
    "$1/look_up" describe "$device" "$3" >>"$tmp/unpacked"
    run 0 bench best "$tmp/current.jsonl" -L "$3" --format json \
        --walkers "$(awk '{ print $1; exit }' "$tmp/unpacked")"
    jq -r 'def line: map(. // 0 | if . == true then 1 else . end | tostring) | join(" ");
        .best[0] | ([.walkers, .global, .local] | line), .options, (.program |
        ([.cycle, .launch_steps, .tally_steps, .alignment] | line),
        (.kernels[] | .name as $kernel | .parameters[] | [$kernel, .type, .name] | line),
        (.buffers[] | [.name, .role, .bytes, .data_bytes, .element_bytes, .width, .height,
            .channels, .fill, .layout // ""] | line),
        (("set_up", "step", "read_out") as $stage | .[$stage][] |
            ([$stage, .action, .kernel // "", .first, .last, .buffer, .other, .global[0], .local[0]]
                | line),
            (.arguments[]? | [.kind, .type, .name, .buffer, .bytes, .varies, .value[0], .value[3],
                .meaning // ""] | line)))' "$out" >"$tmp/planned"
    assert diff "$tmp/planned" "$tmp/unpacked"
}
