#!/usr/bin/env bash
# No workload's GPU starts use scratch memory on AMD's cards. Nor do the checkerboard family's at the
# sizes of their configs, or with the settings that need the most registers.
source tests/support/lib.sh

# demanding WORKLOAD PROBLEM
demanding() {
    printf 'workload: %s\nproblem: %s\n' "$1" "$2" >"$tmp/$1.yaml"
}
demanding ising2d '{L: 16384, update: heat_bath, hits: [1, 10]}'
demanding ising3d '{L: 512, update: heat_bath, hits: [1, 10]}'
demanding potts2d '{L: 1024, q: 255, hits: [1, 10]}'
demanding spinglass '{L: 10, update: [metropolis, heat_bath], bits: [16, 32], share: [1, 32]}'
demanding heisenberg2d '{L: 1024, precision: [double, single], hits: 10}'
demanding xy-hmc '{L: [32, 1024], precision: [double, single, fast]}'
demanding dos-ising2d '{L: [32, 256, 512]}'
demanding dos-ising3d '{L: [8, 32, 64]}'
tools/amd-resources 16 configs/{ising2d,ising3d,potts2d,spinglass,heisenberg2d}.yaml "$tmp"/*.yaml |
    tee "$tmp/table"
for file in variants/*.yaml; do
    assert_matches "$tmp/table" "^\| $(basename "$file" .yaml) \| .* \| gfx906 \| [0-9]+ \| [0-9]+ \| 0 \|"
done
