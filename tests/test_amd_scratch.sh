#!/usr/bin/env bash
# No GPU starting variant uses scratch memory on AMD's cards.
# shellcheck source=tests/support/lib.sh
source tests/support/lib.sh

tools/amd-resources 16 >"$tmp/table" || { status=$? && cat "$tmp/table" && exit "$status"; }
for target in gfx906 gfx90a gfx1030; do
    assert_matches "$tmp/table" "^\| muca-ising2d \| 16 \| .* \| $target \| [0-9]+ \| [0-9]+ \| 0 \|"
done
