#!/usr/bin/env bash
# Visibility masks and PCI domains, on an imitated node whose four cards differ only in the domain.
source tests/support/lib.sh
need jq
need_shim

node=mi300a-0,mi300a-1,mi300a-2,mi300a-3
uuid2=GPU-feed020000000002

# lists PROFILES EXPECTED VARIABLE=VALUE...: the addresses of ROCm's and Mesa's devices, in order.
# Those on bus 02 are given by their domain alone, and an unknown one is "?".
lists() {
    run 0 on_shim "$1,epyc" "${@:3}" "$MUCA_BENCH" devices --json
    assert_equal "${*:3} $2" "${*:3} $(jq -r '[.devices[] | select(.vendor == "amd" and .type == "gpu").pci |
        sub("^000(?<d>.):02:00.0$"; "\(.d)") | sub("^$"; "?")] | join(" ")' "$out")"
    assert_equal true "$(jq '[.devices[].index] == [range(.devices | length)]' "$out")"
}

while IFS='|' read -r masks expected; do
    # shellcheck disable=SC2086
    lists $node "$expected" $masks
done <<END
|0 1 2 3
SHIM_CGROUP=2|2
SHIM_RENDER_NODES=1,3|1 3
ROCR_VISIBLE_DEVICES=3,1|3 1
ROCR_VISIBLE_DEVICES=$uuid2|2
GPU_DEVICE_ORDINAL=2,0|2 0
ROCR_VISIBLE_DEVICES=3,1 GPU_DEVICE_ORDINAL=1|1
HIP_VISIBLE_DEVICES=3|3
HIP_VISIBLE_DEVICES=2,0,2,1|2 0 1
HIP_VISIBLE_DEVICES=1,4,2|1
HIP_VISIBLE_DEVICES=1,02|1
HIP_VISIBLE_DEVICES=$uuid2,0|2 0
HIP_VISIBLE_DEVICES=GPU-feed03|3
HIP_VISIBLE_DEVICES=GPU-feed|
HIP_VISIBLE_DEVICES=-1|
HIP_VISIBLE_DEVICES=|
HIP_VISIBLE_DEVICES=1 ROCR_VISIBLE_DEVICES=2,3|3
HIP_VISIBLE_DEVICES=1 SHIM_CGROUP=1,2|2
HIP_VISIBLE_DEVICES=2 GPU_DEVICE_ORDINAL=2|2
HIP_VISIBLE_DEVICES=0,3 GPU_DEVICE_ORDINAL=2,3|3
CUDA_VISIBLE_DEVICES=2|2
CUDA_VISIBLE_DEVICES=2 HIP_VISIBLE_DEVICES=1|1
CUDA_VISIBLE_DEVICES=1,2 ROCR_VISIBLE_DEVICES=1,2 GPU_DEVICE_ORDINAL=1,2|1 2
SHIM_FAULTS=no-kfd|? ? ? ?
SHIM_FAULTS=no-kfd HIP_VISIBLE_DEVICES=3,1|? ?
SHIM_FAULTS=no-kfd HIP_VISIBLE_DEVICES=3 GPU_DEVICE_ORDINAL=3|?
END
lists $node,rtx3090 "0 1 2 3" CUDA_VISIBLE_DEVICES=0

# A hidden card does not come back through Mesa.
lists gfx1030,gfx1030-twin,gfx1030-mesa 0000:84:00.0 HIP_VISIBLE_DEVICES=1
lists gfx1030,gfx1030-twin,gfx1030-mesa "0000:83:00.0 0000:83:00.0" ROCR_VISIBLE_DEVICES=0

# Without KFD, the bus supplies a domain if it can be only one.
sed 's/0000:83/0005:83/' tests/data/two-sockets.xml >"$tmp/one.xml"
sed 's/0000:03:00.0" pci_type="0300 \[1a03/0000:83:00.0" pci_type="0300 [1002/' "$tmp/one.xml" >"$tmp/two.xml"
HWLOC_XMLFILE=$tmp/one.xml lists gfx1030 0005:83:00.0 SHIM_FAULTS=no-kfd
HWLOC_XMLFILE=$tmp/two.xml lists gfx1030 "?" SHIM_FAULTS=no-kfd

for masks in HIP_VISIBLE_DEVICES=$uuid2 "HIP_VISIBLE_DEVICES=1 GPU_DEVICE_ORDINAL=1,2"; do
    # shellcheck disable=SC2086
    run 2 on_shim $node SHIM_FAULTS=no-kfd $masks "$MUCA_BENCH" devices
    assert_matches "$err" "cannot be honoured.*name the cards in ROCR_VISIBLE_DEVICES"
done

# Masks that leave nothing are named, and nobody is told to install what is installed.
for profiles in $node $node,epyc; do
    for second in HIP_VISIBLE_DEVICES=2 GPU_DEVICE_ORDINAL=1; do
        run 1 on_shim "$profiles" ROCR_VISIBLE_DEVICES=2 $second "$MUCA_BENCH" configs/amd.yaml \
            --out "$tmp/never"
        assert_has "$err" "Every AMD GPU is hidden by ROCR_VISIBLE_DEVICES=2 $second"
        assert_lacks "$err" Install
    done
done
HWLOC_XMLFILE=$tmp/one.xml run 0 on_shim epyc ROCR_VISIBLE_DEVICES=2 "$MUCA_BENCH" devices
assert_has "$err" "but OpenCL does not. It may be hidden by ROCR_VISIBLE_DEVICES=2"

# Without ROCm and KFD, a mask counts Mesa's cards.
for mask in CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES; do
    run 0 on_shim gfx1030-mesa,epyc SHIM_FAULTS=no-kfd $mask=0 "$MUCA_BENCH" devices --json
    assert_equal '["gpu","cpu"]' "$(jq -c '[.devices[].type]' "$out")"
done
lists gfx1030-mesa "" SHIM_FAULTS=no-kfd HIP_VISIBLE_DEVICES=1
