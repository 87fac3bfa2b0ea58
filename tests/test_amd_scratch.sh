#!/usr/bin/env bash
# No GPU starting variant of any workload uses scratch memory on AMD's cards.
# shellcheck source=tests/support/lib.sh
source tests/support/lib.sh

tools/amd-resources 16 >"$tmp/table" || { status=$? && cat "$tmp/table" && exit "$status"; }
for file in variants/*.yaml; do
    workload=$(basename "$file" .yaml)
    for target in gfx906 gfx90a gfx1030; do
        assert_matches "$tmp/table" "^\| $workload \| .* \| $target \| [0-9]+ \| [0-9]+ \| 0 \|"
    done
done
