#!/usr/bin/env bash
# The vendors' configs on imitations of their devices, at sizes whose tables just overflow.
source tests/support/imitated.sh

for vendor in "${vendors[@]}"; do
    IFS='|' read -r config profile label <<<"$vendor"
    run 0 on_shim "cpu,empty,$profile" "$MUCA_BENCH" "configs/$config.yaml" --dry-run \
        --set 'problem.L=[64,128]'
    assert_has "$out" "$label"
    assert_lacks "$out" PoCL
    assert_lacks "$err" instead
    assert_has "$out" "declined: local memory too small"
    # Each size has a start that can run, with walkers enough to fill a GPU.
    assert_equal 2 "$(awk '/^  [^ ]/ { job = /^  L=/ && $(NF - 1) >= 8192 }
        job && /^ +start.* work-items/ { count++; job = 0 } END { print count }' "$out")"
    case $profile in
    mi300x) assert_has "$out" "declined: no images" ;;
    rtx3090) assert_has "$out" "declined: constant memory too small" ;;
    gfx1030) assert_lacks "$out" "work-group too large" ;;
    *) assert_has "$out" "declined: work-group too large" ;;
    esac
done

tune 0 cpu,rtx3090 nvidia problem.L=64 evaluations=1
assert_winners 1 "NVIDIA GeForce RTX 3090 (NVIDIA)"

# Apple's events are off by a factor of 42.
tune 0 m1-max apple problem.L=128 evaluations=1
assert_winners 1 "Apple M1 Max (Apple)"
assert_all '.phase == "final"' '.clock == "host"'
assert_says "host's clock"

run 0 on_shim cpu "$MUCA_BENCH" configs/amd.yaml --dry-run
assert_matches "$err" 'No AMD GPU was found; running on .*\(PoCL\) instead'
run 2 on_shim cpu "$MUCA_BENCH" configs/amd.yaml --dry-run --device amd-gpu
HWLOC_XMLFILE=tests/data/two-sockets.xml run 1 on_shim cpu "$MUCA_BENCH" configs/amd.yaml --dry-run
assert_has "$err" "PCI shows an AMD GPU"
HWLOC_XMLFILE=tests/data/two-sockets.xml run 0 on_shim cpu "$MUCA_BENCH" configs/quick.yaml --dry-run
assert_has "$err" "instead. PCI shows an AMD GPU"
run 2 on_shim odd-name "$MUCA_BENCH" configs/quick.yaml --dry-run --set problem.L=256 \
    --set problem.walkers=65536
assert_has "$err" MiB
