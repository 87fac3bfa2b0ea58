#!/usr/bin/env bash
# The look-ups of an exported header and the checks in its source, on made-up winners and with no
# driver. test_standalone.c runs what they give.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/shipping.sh
need jq

amd='{name: "AMD Radeon RX 6800", chip: "gfx1030", label: "RX 6800", vendor: "amd", type: "gpu",
    platform: "AMD", runtime: "ROCm", max_group: 1024, local_bytes: 65536, cpu_features: 0}'
winner "$tmp/local.jsonl" muca-ising2d '{L: 16, walkers: 4096}' \
    '{weights: "local", histogram: "local", work_group: 512}' "$amd"
winner "$tmp/image.jsonl" muca-ising2d '{L: 8, walkers: 4096}' '{weights: "image2d", work_group: 64}' "$amd"
winner "$tmp/constant.jsonl" muca-ising2d '{L: 256, walkers: 4096}' '{weights: "constant", work_group: 64}' "$amd"
winner "$tmp/x86.jsonl" muca-ising2d '{L: 32, walkers: 1024}' \
    '{histogram: "private", lanes: 16, depth: 4, lattice: "bits", lookup: "permute"}'
all=$tmp/all
ship "$all" "$tmp"/{local,image,constant,x86}.jsonl
assert_has "$err" "exported on today's kernel source, where it was neither verified nor timed"
assert_true "$(wc -c <"$all/best.h") < 300000"
if have "${CXX:-c++}"; then
    assert "${CXX:-c++}" -x c++ -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$all" \
        tests/standalone/look_up.c
else
    skip_part "no C++ compiler"
fi

# gives MATCH ARGUMENT...: how the entry is matched, and the L of its winner.
gives() {
    run 0 "$all/look_up" "${@:2}"
    assert_equal "$1" "$(head -n 1 "$out")"
}

gives 'device 16' best gfx1030 16
gives none best gfx1030 24
gives none best gfx1032 16
gives 'device 16' nearest 'RX 6800' 24
assert_has "$out" ' -DL=24 '
gives 'device 256' nearest gfx1030 74
gives 'device 8' nearest gfx1030 1024
for device in gfx1030 'NVIDIA L4' 'AMD EPYC 7763' unheard-of; do
    assert_equal "$(seq 4 2 36)" "$("$all/look_up" sizes "$device" 36)"
    assert_equal "$(seq 1002 2 1024)" "$("$all/look_up" sizes "$device" 1040)"
done
for L in 18 50; do
    assert_header_plans "$all" "$tmp/local.jsonl" $L
done
assert_header_plans "$all" "$tmp/x86.jsonl" 100

# After the platform come the limits: work-group, local, constant, image, fp64 and x86 features.
gives 'device 16' find gfx1030 16 4096 gpu AMD 1024 65536 65536 16384 1 0
gives none find gfx1030 16 4000 gpu AMD 1024 65536 65536 16384 1 0
gives 'architecture 16' find gfx1032 16 0 gpu AMD 1024 65536 65536 0 1 0
gives 'vendor 16' find gfx942:xnack- 16 0 gpu AMD 1024 65536 65536 0 1 0
gives 'default 0' find 'NVIDIA L4' 16 0 gpu NVIDIA 1024 65536 65536 16384 1 0
gives 'default 0' find gfx942 16 0 gpu AMD 256 65536 65536 0 1 0
gives 'vendor 16' find gfx942 50 0 gpu AMD 1024 32768 65536 0 1 0
gives 'default 0' find gfx942 54 0 gpu AMD 1024 32768 65536 0 1 0
gives 'vendor 8' find gfx942 8 0 gpu AMD 256 65536 65536 16384 1 0
gives 'default 0' find gfx942 8 0 gpu AMD 256 65536 65536 0 1 0
gives 'vendor 256' find gfx942 90 0 gpu AMD 256 65536 65536 0 1 0
gives 'default 0' find gfx942 92 0 gpu AMD 256 65536 65536 0 1 0
gives 'default 0' find gfx942 16 0 gpu AMD 1 32768 65536 0 1 0
assert_has "$out" ' -DWORK_GROUP=1 '
pocl='Portable Computing Language'
gives 'architecture 32' find 'AMD Ryzen' 32 0 cpu "$pocl" 4096 65536 65536 0 1 7
gives 'default 0' find 'AMD Ryzen' 32 0 cpu "$pocl" 4096 65536 65536 0 1 1
assert_lacks "$out" X86
gives 'default 0' find 'AMD Ryzen' 32 0 cpu rusticl 4096 65536 65536 0 1 7
gives 'default 0' nearest gfx1032 16

winner "$tmp/reals.jsonl" heisenberg2d '{L: 8, walkers: 16, precision: "double"}' '{}'
ship "$tmp/reals" "$tmp/reals.jsonl" -L 2050 --up-to 1030
assert_equal "$(seq 1002 2 1030)" "$("$tmp/reals/look_up" sizes 'AMD EPYC (PoCL)' 1040)"
all=$tmp/reals gives 'default 0' find gfx942 8 0 gpu AMD 256 65536 65536 0 1 0
all=$tmp/reals gives none find gfx942 8 0 gpu AMD 256 65536 65536 0 0 0
assert_equal $'2048\n2050' "$("$tmp/reals/look_up" sizes 'AMD EPYC (PoCL)' 2060)"
assert_header_plans "$tmp/reals" "$tmp/reals.jsonl" 38

run 2 bench best "$tmp/reals.jsonl" --format header --up-to 2000
run 2 bench best "$tmp/reals.jsonl" --format ship --out "$tmp/odd" --up-to 8 -L 2051
assert_has "$err" 'needs an even side'

# The device and L must not choose between problems. Beta is an input, and so may differ.
winner "$tmp/warm.jsonl" heisenberg2d '{L: 16, walkers: 16, precision: "double", beta: 0.5, seed: 3}' '{}'
run 0 bench best "$tmp"/{reals,warm}.jsonl --format ship --out "$tmp/betas" --up-to 8
winner "$tmp/four.jsonl" spinglass '{L: 4, walkers: 64, temperatures: 4}' '{}'
winner "$tmp/six.jsonl" spinglass '{L: 6, walkers: 64, temperatures: 6}' '{}'
run 2 bench best "$tmp"/{four,six}.jsonl --format ship --out "$tmp/ladders"
assert_has "$err" 'need different buffers or launches'

# Every launch has the walkers that were asked for.
ship "$tmp/other" "$tmp/local.jsonl" --walkers 1000 --up-to 24
all=$tmp/other gives 'device 16' find gfx1030 24 1000 gpu AMD 1024 65536 65536 0 1 0
assert_has "$out" '1000 1024 512'
all=$tmp/other gives 'default 0' find 'Apple M2' 24 1000 gpu Apple 256 32768 65536 0 0 0
run 2 bench best "$tmp/local.jsonl" --format ship

# builds SOURCE OPTION...: what stops the preprocessor, which sees only the checks.
builds() {
    sed '/^#line/,$d' "$1" | "${CC:-cc}" -E -w -x c - "${@:2}" 2>&1 >/dev/null |
        sed -n 's/.*muca-bench: \([^.]*\).*/\1/p' | head -n 1 || true
}

# options_of FOLDER L: sets `options`.
options_of() {
    read -ra options < <("$1/look_up" nearest gfx1030 "$2" | sed -n 's/^-cl-std=CL1.2 //p')
}

changed='an option was changed, added or left out'
options_of "$all" 24
assert_equal '' "$(builds "$all/best.cl" "${options[@]}")"
assert_equal 'the options of the header are missing' "$(builds "$all/best.cl")"
assert_equal "$changed" "$(builds "$all/best.cl" "${options[@]}" -DL=32)"
assert_equal "$changed" "$(builds "$all/best.cl" "${options[@]}" -DWEIGHTS=WEIGHTS_GLOBAL)"
assert_equal "$changed" "$(builds "$all/best.cl" "${options[@]}" -DX86_VBMI)"
assert_equal 'ROUNDS must be 10 here' "$(builds "$all/best.cl" "${options[@]}" -DROUNDS=7)"
assert_equal 'WINDOW is missing' "$(builds "$all/best.cl" "${options[@]}" -UWINDOW)"
assert_equal 'CHECKERBOARD_ORDER must not be defined here' \
    "$(builds "$all/best.cl" "${options[@]}" -DCHECKERBOARD_ORDER)"
assert_equal 'the header is not from the same export as this source' \
    "$(builds "$tmp/other/best.cl" "${options[@]}")"

# A source for one launch takes its own options or none.
assert_header_plans "$all" "$tmp/local.jsonl" 24
run 0 bench best "$tmp/current.jsonl" -L 24 --format cl
cp "$out" "$tmp/24.cl"
assert_equal '' "$(builds "$tmp/24.cl")"
assert_equal '' "$(builds "$tmp/24.cl" "${options[@]}")"
assert_equal 'HOME must be HOME_GLOBAL here' "$(builds "$tmp/24.cl" -DHOME=HOME_LOCAL)"
options_of "$all" 32
assert_equal 'L must be 24 here' "$(builds "$tmp/24.cl" "${options[@]}")"
run 0 bench best "$tmp/local.jsonl" --format cl
options_of "$all" 16
assert_equal 'the options are for another launch or kernel source' \
    "$(builds "$out" "${options[@]}" -DL=4 -DWEIGHTS=WEIGHTS_GLOBAL -DHISTOGRAM=HISTOGRAM_PRIVATE \
        -DWORK_GROUP=2)"
