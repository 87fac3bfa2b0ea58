#!/usr/bin/env bash
# `export` on made-up journals.
source tests/support/lib.sh
source tests/support/journal.sh

dir=$tmp/run
journal "$dir" sizes='8 16'

run 2 bench export "$dir" --format space
assert_has "$err" 'Device (Toy), L=16'
run 2 bench export "$dir" --format t5
assert_has "$err" t4

run 0 bench export "$dir" --format space --out "$tmp/spaces"
assert_equal 2 "$(wc -l <"$out")"
run 0 bench export "$dir" --format space -L 8
assert cmp "$out" "$tmp/spaces/device-toy-L8.csv"
assert_equal weights,histogram,work_group,lanes,time_ms "$(head -n 1 "$out")"
assert_has "$out" constant,local,32,16,invalid
assert_lacks "$out" image2d,private
assert_equal '' "$(cut -d, -f1-4 "$out" | sort | uniq -d)"
run 0 bench replay "$tmp/spaces/device-toy-L8.csv" --evaluations 100
assert_has "$out" 'optimum: 0.25 ms at weights=local histogram=private work_group=64 lanes=16'
assert_true "$(tail -n 1 "$out") == 1"

need jq
run 0 bench export "$dir" --format t4
t4=$tmp/t4.json
cp "$out" "$t4"
assert_equal '["correct","correctness","runtime"]' "$(jq -c '[.results[].invalidity] | unique' "$t4")"
assert_equal '["constraints","correctness","runtime"]' \
    "$(jq -c '[.results[].measurements[0].value | strings] | unique' "$t4")"
assert_equal '[0.25,"ms",9,500,500,1]' "$(jq -c '.results[] | select(.configuration |
    .L == 8 and .lanes == 16 and .work_group == 64) | [(.measurements[0] | .value, .unit),
    (.times | (.runtimes | length), .compilation + 0, .compilation_time + 0), .correctness]' "$t4")"
assert_equal '[0]' "$(jq -c '[.results[] | select(.invalidity != "correct").correctness] | unique' "$t4")"

# What KTT's reader, Source/Output/JsonT4Converters.cpp, takes without asking whether it is there.
assert_equal '["OpenCL","milliseconds",["string"]]' "$(jq -c '.metadata |
    [.compute_api, .timeunit, ([.platform, .device, .timestamp | type] | unique)]' "$t4")"
assert_equal '[["string"],["number"],["Double"]]' "$(jq -c '.results | [map(.timestamp | type),
    map(.times | .runtimes[0], .compilation_time, .compilation, .framework, .validation | type),
    map(.measurements[1:][].type)] | map(unique)' "$t4")"

schema=../shared/data/gpu-spaces/T4-results-schema-1.0.0.json
[[ -f $schema ]] || skip "the T4 schema is not here"
violations() {
    jq -c --slurpfile schema "$schema" -f tests/support/schema.jq "$@"
}
assert_equal '[]' "$(violations "$t4")"
assert_equal '["enum","required","type"]' "$(jq '.results[0] |= (.invalidity = "bad" |
    .times.framework = "1" | del(.correctness))' "$t4" | violations)"
