#!/usr/bin/env bash
# The smallest run of `muca-bench cuda`, on an imitated card. tests/long/long_cuda.sh has the rest.
# shellcheck disable=SC2016 # the variables are jq's
source tests/support/cuda.sh
need_shim

against 0 "$imitated" knobs.weights=global knobs.histogram=local
assert_equal timed "$(cuda_cells)"
assert_equal "NVIDIA GeForce RTX 3090 (NVIDIA),NVIDIA GeForce RTX 3090 (CUDA)" \
    "$(journal 'map(.info.label // empty) | join(",")')"
assert_equal true "$(journal 'map(select(.type == "candidate")) | length == 2 and .[0].options and
    .[1].options == null and all(.ci_low < .ci_high)')"
assert_equal "false true" "$(journal '(map(select(.type == "source")) | INDEX(.hash)) as $sources |
    map(select(.type == "job") | $sources[.source_hash].text | contains("__global__") | tostring) | join(" ")')"
assert test ! -e "$XDG_DATA_HOME/muca-bench/winners"
