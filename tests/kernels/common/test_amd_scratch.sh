#!/usr/bin/env bash
# No GPU starting variant of any workload uses scratch memory on AMD's gfx906.
# long_amd_scratch.sh has the other cards.
# shellcheck source=tests/support/lib.sh
source tests/support/lib.sh

export AMD_TARGETS=gfx906
tools/amd-resources 16 >"$tmp/table" || { status=$? && cat "$tmp/table" && exit "$status"; }
for file in variants/*.yaml; do
    workload=$(basename "$file" .yaml)
    assert_matches "$tmp/table" "^\| $workload \| .* \| gfx906 \| [0-9]+ \| [0-9]+ \| 0 \|"
done
