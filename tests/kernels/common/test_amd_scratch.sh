#!/usr/bin/env bash
# No GPU starting variant of muca-ising2d uses scratch memory on AMD's gfx906.
# long_amd_scratch.sh has the other workloads and cards.
# shellcheck source=tests/support/lib.sh
source tests/support/lib.sh

printf 'workload: muca-ising2d\nproblem: {L: 16}\n' >"$tmp/muca.yaml"
AMD_TARGETS=gfx906 tools/amd-resources "$tmp/muca.yaml" | tee "$tmp/table"
assert_matches "$tmp/table" "^\| muca-ising2d \| .* \| gfx906 \| [0-9]+ \| [0-9]+ \| 0 \|"
