#!/usr/bin/env bash
# `muca-bench devices` and the selectors, on real drivers and on imitated ones.
source tests/support/lib.sh
need jq
need_shim

run 0 "$MUCA_BENCH" devices
assert_has "$out" "(PoCL)"
assert_has "$out" "NUMA node"
if have_intel; then
    run 0 on_intel "$MUCA_BENCH" devices --device '(intel)'
fi
if have oclgrind; then
    run 0 oclgrind "$MUCA_BENCH" devices --json
    assert_equal "other 0" "$(jq -r '.devices[0] | "\(.type) \(.cpu_features)"' "$out")"
fi

mkdir "$tmp/none"
run 1 env OCL_ICD_VENDORS="$tmp/none" "$MUCA_BENCH" devices
assert_has "$err" "no OpenCL driver"
assert_has "$err" pocl-opencl-icd
run 1 on_shim empty "$MUCA_BENCH" devices
assert_has "$err" "no OpenCL device"

# reports PROFILE MEMBERS EXPECTED
reports() {
    run 0 on_shim "empty,$1" "$MUCA_BENCH" devices --json
    assert_equal "$3" "$(jq -r ".devices[-1] | [$2] | map(tostring) | join(\"|\")" "$out")"
}
limits=.vendor,.max_group,.local_bytes,.image_width,.image_r,.fp64,.atomics64,.integrated,.pci
reports gfx1030 $limits 'amd|1024|65536|16384|true|true|true|false|0000:83:00.0'
reports mi300x $limits 'amd|256|65536|0|false|true|true|false|0000:85:00.0'
reports rtx3090 $limits 'nvidia|1024|49152|32768|true|true|true|false|0000:01:00.0'
reports intel-igpu $limits 'intel|512|65536|16384|true|false|true|true|0000:00:02.0'
reports m1-max $limits 'apple|256|32768|16384|true|false|false|true|'
SHIM_FAULTS=no-cl-r reports rtx3090 .image_r,.uuid 'false|ab000000-0000-0000-0000-000000000001'
reports gfx1030 .label,.chip,.cpu_features 'AMD Radeon RX 6800 XT (ROCm)|gfx1030|0'
reports gfx1030,gfx1030-twin .label 'AMD Radeon RX 6800 XT (ROCm) #2'
reports gfx1030-mesa .label 'AMD Radeon RX 6800 XT (rusticl)'
reports mi300a-unnamed .label,.name,.integrated 'AMD Radeon Graphics gfx942 (ROCm)|AMD Radeon Graphics|false'
reports epyc .vendor,.type 'amd|cpu'
if grep -qs AuthenticAMD /proc/cpuinfo; then
    reports cpu .vendor amd
fi
# shellcheck disable=SC2016
reports odd-name .name,.driver 'Card_1, "rev" <b>`2`�|1.0'

# 0 Mesa's view of 3, 1 CPU, 2 AMD integrated, 3 AMD discrete, 4 Intel integrated, 5 NVIDIA
many=gfx1030-mesa,cpu,empty,amd-igpu,gfx1030,intel-igpu,rtx3090
while IFS='|' read -r selector expected; do
    run 0 on_shim $many "$MUCA_BENCH" devices --json --device "$selector"
    assert_equal "$selector $expected" "$selector $(jq -c '[.devices[].index]' "$out")"
done <<'END'
any|[3]
all|[3,5,2,4,1]
gpu|[3,5]
gpu,2|[3,5,2]
CPU|[1]
amd-gpu|[3]
AMD GPU|[3]
nvidia|[5]
intel-gpu|[4]
0|[0]
5, 1, 5|[5,1]
3090|[5]
rx 6800|[3,0]
gfx1036|[2]
rusticl|[0]
pocl|[1]
01:00.0|[5]
radeonsi, navi21|[0]
END
run 0 on_shim $many "$MUCA_BENCH" devices --device amd-gpu
assert_has "$err" "gfx1036 (ROCm) is integrated, and left out. 'amd-gpu,2' selects it too"
for selector in apple-gpu 6 voodoo 1,voodoo ""; do
    run 2 on_shim $many "$MUCA_BENCH" devices --device "$selector"
    assert_has "$err" "5  NVIDIA GeForce RTX 3090 (NVIDIA)"
done

# Clover cannot build our kernels, so its card is as good as missing.
reports cpu,clover .type cpu
for profiles in clover cpu,clover; do
    run 1 on_shim $profiles "$MUCA_BENCH" devices --device amd-gpu
    assert_matches "$err" 'RX 580 Series \(Clover\) is left out.*C 1.2.*rocm-opencl-icd.*RUSTICL_ENABLE=radeonsi'
done

# An AMD card on the second socket, and a server's management display on the first.
export HWLOC_XMLFILE=tests/data/two-sockets.xml
reports gfx1030 .numa_node 1
reports cpu .numa_node,.l1_bytes,.l2_bytes '-1|32768|524288'
run 0 on_shim gfx1030 "$MUCA_BENCH" devices
assert_has "$out" "PCI 0000:83:00.0, NUMA node 1"
assert_lacks "$err" "PCI shows"
run 0 on_shim cpu "$MUCA_BENCH" devices
assert_has "$err" "PCI shows an AMD GPU at 0000:83:00.0 (Navi 21)"
run 1 on_shim cpu "$MUCA_BENCH" devices --device amd-gpu
assert_has "$err" "usermod -aG render"
run 2 on_shim cpu "$MUCA_BENCH" devices --device nvidia-gpu
run 0 on_shim cpu "$MUCA_BENCH" devices --device any

# Instinct cards are accelerators, not displays.
sed 's/0300 \[1002/1200 [1002/' $HWLOC_XMLFILE >"$tmp/instinct.xml"
HWLOC_XMLFILE=$tmp/instinct.xml run 1 on_shim cpu "$MUCA_BENCH" devices --device gpu
assert_has "$err" "PCI shows an AMD GPU"
