#!/usr/bin/env bash
# The section "OpenCL against CUDA", from a journal that is given made-up times; and bad configs.
# shellcheck disable=SC2016 # the variables are jq's
source tests/support/lib.sh
need jq

# Jobs 0 and 1 are OpenCL's, at L = 8 and 16. It takes 1.5 times as long as CUDA at L = 8, and as
# long at L = 16. A local histogram halves the time, and a texture adds a quarter in OpenCL alone.
times='if .type != "candidate" then . else
    ((if .knobs.histogram == "local" then 0.5 else 1 end) *
     (if .job < 3 and .knobs.weights == "image2d" then 1.25 else 1 end)) as $relative |
    ($relative * (if .job == 0 then 3 else 2 end)) as $ns |
    . + {ns: $ns, ci_low: (0.99 * $ns), ci_high: (1.01 * $ns), samples: [range(7) | $ns],
         relative: $relative, relative_low: (0.99 * $relative), relative_high: (1.01 * $relative)} end'

# report NAME FILTER: of that journal, changed by jq's filter.
report() {
    folder=$tmp/$1
    mkdir "$folder"
    jq -c "$times | $2" tests/data/cuda-without-times.jsonl >"$folder/journal.jsonl"
    PATH=/nonexistent run 0 "$MUCA_BENCH" report "$folder" # without gnuplot, which is slow
    table=$folder/tables/opencl-cuda.csv
}

report both .
assert_has "$table" "8,texture,local,1.88,1.86–1.89,1.00,0.99–1.01,1.88,1.85–1.90"
assert_equal "1.50 1.50 1.88 1.88 1.00 1.00 1.25 1.25" "$(numbers "$table" ratio | xargs)"
assert_equal "1.25 1.00,1.25 1.00,1.25 1.00,1.25 1.00,0.500 0.500,0.500 0.500,0.500 0.500,0.500 0.500" \
    "$(numbers "$folder/tables/opencl-cuda-memory.csv" "OpenCL ratio" "CUDA ratio" | paste -sd,)"
assert_says "1.00 to 1.88 times as long as CUDA. Of 8 cases, it was slower in 6 and indistinguishable in 2."
assert_says "the ratio was 1.50 at L=8 and 1.00 at L=16."
assert_says "took 0.500 times as long as with a global one. It was faster in every case."
assert_has "$folder/report.html" "to time given variants"
assert_lacks "$folder/report.html" "led until the finals"
assert_has "$folder/report.html" "Nothing was measured for these figures: search."
assert_equal "" "$(grep -E 'Nothing was|section\{(Search|Distance)' "$folder/report.tex" || true)"
assert_has "$folder/sections/opencl-against-cuda.tex" "timed in 7 rounds"
assert_has "$folder/report.html" "The two runtimes took turns"

run 0 "$MUCA_BENCH" best "$folder" --format json --device all
assert_equal 2 "$(jq '.best | length' "$out")"
assert_lacks "$out" "(CUDA)"
assert_has "$err" "(CUDA), L=8 is left out"

report wrong 'if .id == 7 then del(.ns) + {status: "wrong", reason: "a \\ bad & sum"} else . end'
assert_has "$table" "8,texture,local,1.88,1.86–1.89,wrong,,not measured,"
assert_says 'In CUDA, 1 of 8 variants has no time (a \ bad & sum).'

report alone 'select(.device != 1 and (.job // 0) < 3) |
    if .type == "cuda" then {type, reason: "there is no card"} else . end'
assert_equal "8 not measured" "$(columns "$table" "CUDA ns/flip" | uniq -c | xargs)"
assert_has "$folder/report.html" "CUDA was not measured: there is no card."
assert_lacks "$folder/report.html" "as long as CUDA"

# Times are paired only within a run, and never after a filter has taken one side away.
PATH=/nonexistent run 0 "$MUCA_BENCH" report A="$tmp/both" B="$tmp/alone" -L 8 --out "$tmp/two"
assert_equal "4 A,4 B" "$(columns "$tmp/two/tables/opencl-cuda.csv" device | cut -c1 | uniq -c |
    awk '{print $1, $2}' | paste -sd,)"
assert_equal 4 "$(grep -c "not measured" "$tmp/two/tables/opencl-cuda.csv")"
report half 'select(.device != 1 and (.job // 0) < 3)'
assert test ! -e "$table"
report plain 'select(.type != "cuda")'
assert_lacks "$folder/report.html" "OpenCL against CUDA"

run 2 "$MUCA_BENCH" cuda configs/ising2d.yaml --out "$tmp/refused"
assert_matches "$err" "configs/ising2d.yaml:[0-9]+: workload: only muca-ising2d"
run 2 "$MUCA_BENCH" cuda configs/nvidia.yaml --out "$tmp/refused"
assert_has "$err" "knobs.work_group: \`cuda\` varies only weights and histogram"
run 2 "$MUCA_BENCH" cuda --set problem.rounds=[7,10] --out "$tmp/refused"
assert_has "$err" "takes a list only for L"
assert test ! -e "$tmp/refused"
