#!/usr/bin/env bash
# Every vendor's config on an imitation of its device, on both sides of the limits.
source tests/support/imitated.sh

for vendor in "${vendors[@]}"; do
    IFS='|' read -r config profile label <<<"$vendor"
    echo "$config.yaml on $label"
    tune 0 "cpu,$profile" "$config" 'problem.L=[16,64,128]'
    assert_winners 3 "$label"
    assert_all true '.status == "ok" or .status == "declined"'

    # The shim compares what the plan lets through with what the compiled kernel really needs.
    settings "${plain[@]}" 'problem.L=[52,62,64,90]' knobs.work_group=256 \
        'knobs.weights=[constant,local,image2d]' knobs.histogram=local
    run 0 on_shim "$profile" "$MUCA_BENCH" verify --all "configs/$config.yaml" "${sets[@]}"
    assert_lacks "$SHIM_LOG" violation
done

echo "The config's own count of walkers"
tune 0 intel-igpu intel problem.L=16 problem.walkers=auto
assert_winners 1 "Intel UHD Graphics 730 (Intel)"

echo "Groups of 1024 on ROCm, and images without CL_R"
settings "${plain[@]}" problem.L=128 knobs.work_group=1024 knobs.weights=image2d
SHIM_FAULTS=no-cl-r run 0 on_shim gfx1030 "$MUCA_BENCH" verify configs/amd.yaml "${sets[@]}"
assert_has "$out" "1 ok, 0 declined"

echo "Two equal cards, one of them on two platforms"
tune 0 gfx1030-mesa,gfx1030,gfx1030-twin amd "${plain[@]}" problem.L=8 knobs.work_group=64
assert_winners 2 "AMD Radeon RX 6800 XT (ROCm)"
assert_has "$folder/best.csv" "(ROCm) #2"
