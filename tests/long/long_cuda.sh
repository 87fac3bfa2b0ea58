#!/usr/bin/env bash
# `muca-bench cuda` on an imitated card, with every fault that the imitation has; and its build.
# shellcheck disable=SC2016 # the variables are jq's
source tests/support/cuda.sh
need_shim
one=(knobs.weights=global knobs.histogram=global)

against 0 "$imitated" problem.L=[8,16]
assert_equal timed,timed,timed,timed,timed,timed,timed,timed "$(cuda_cells)"
assert_equal true "$(journal 'map(select(.type == "candidate")) | length == 16 and
    all(.phase == "final" and .ci_low <= .ns and .ns <= .ci_high and (.samples | length) >= 6)')"
assert_lacks "$err" "did not finish"
assert test ! -e "$XDG_DATA_HOME/muca-bench/winners"

# A run that lacks one verdict times both runtimes again, and a finished one is left as it is.
against 0 "$imitated" "${one[@]}"
jq -c 'select(.type != "end" and (.type != "verdict" or .job == 0))' "$folder/journal.jsonl" >"$tmp/cut"
mv "$tmp/cut" "$folder/journal.jsonl"
for _ in 1 2; do
    run 0 on_shim rtx3090 "${last_run[@]}" --resume
    assert_equal "0 1 0 1" "$(journal 'map(select(.type == "candidate") | .job) | join(" ")')"
    assert_equal true "$(journal "map(select(.type == \"candidate\")) | .[2].ns / .[3].ns /
        $(numbers "$folder/tables/opencl-cuda.csv" ratio) | . > 0.99 and . < 1.01")"
    assert_equal timed "$(cuda_cells)"
done
SHIM_CUDA=no-driver run 2 on_shim rtx3090 "${last_run[@]}" --resume

# not_measured PROGRAM REASON
not_measured() {
    against 0 "$1" "${one[@]}"
    assert_equal "not measured" "$(cuda_cells)"
    numbers "$folder/tables/opencl-cuda.csv" "OpenCL ns/flip" >/dev/null
    assert_says "$2"
    assert_equal 1 "$(journal 'map(select(.type == "device")) | length')"
}
not_measured none "make cuda"
not_measured /bin/false "ended the worker"
SHIM_CUDA=no-driver not_measured "$imitated" "no CUDA driver"
SHIM_CUDA=old-driver not_measured "$imitated" "of version 11.4, is too old"
SHIM_CUDA=other-card not_measured "$imitated" "none of CUDA's cards"
SHIM_CUDA=partitioned not_measured "$imitated" "none of CUDA's cards"
SHIM_CUDA=no-code not_measured "$imitated" "CUDA_ARCH=sm_86"

# A machine whose NVIDIA card has no driver at all.
sed 's/\[1002:/[10de:/' tests/data/two-sockets.xml >"$tmp/machine.xml"
HWLOC_XMLFILE=$tmp/machine.xml OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd \
    run 0 "$MUCA_BENCH" cuda --out "$tmp/cpu" --set problem.L=8 --set budget=1ms
assert_has "$err" "PCI shows an NVIDIA GPU"
assert_says "which is not an NVIDIA card"
folder=$tmp/cpu
assert_equal true "$(journal '(.[].info.units // empty) as $units | map(.problem.walkers // empty) ==
    [6144 * $units]')"
assert_equal "not measured,not measured,not measured,not measured" "$(cuda_cells)"

# What CUDA has no kernel for is timed in OpenCL alone.
for setting in problem.L=12 problem.rounds=10 problem.site_order=checkerboard knobs.work_group=64; do
    against 0 "$imitated" "${one[@]}" "$setting"
    assert_equal "not measured" "$(cuda_cells)"
    assert_has "$folder/measurements.csv" "has none for ${setting#*.}"
done

# A variant that fails has no time, and costs no other variant its own. The first is the anchor.
SHIM_CUDA=crash against 1 "$imitated"
assert_equal crashed,timed,timed,timed "$(cuda_cells)"
SHIM_CUDA=hang against 1 "$imitated" knobs.weights=global run_deadline=2s compile_deadline=10s
assert_equal timeout,timed "$(cuda_cells)"
SHIM_CUDA=lost-card against 1 "$imitated" knobs.weights=global
assert_equal failed,timed "$(cuda_cells)"
assert_equal true "$(journal 'map(select(.status == "failed")) | .[0] | .steps > 0 and .ns == null')"
SHIM_CUDA=out-of-memory against 1 "$imitated" "${one[@]}"
assert_equal failed "$(cuda_cells)"
plant 's/(texture, index) :/(texture, index - (index > 20 \&\& index < 60)) :/'
against 1 "$planted"
assert_equal timed,timed,wrong,wrong "$(cuda_cells)"
assert_equal "null null" "$(journal 'map(select(.status == "wrong") | "\(.ns)") | join(" ")')"
SHIM_FAULTS=compiler-error:WEIGHTS_IMAGE2D against 1 "$imitated" knobs.histogram=global
assert_equal timed,timed "$(cuda_cells)"
assert_has "$folder/tables/opencl-cuda.csv" "texture,global,build_failed,,"

SHIM_CUDA=events-zero against 0 "$imitated" "${one[@]}"
assert_equal "events host" "$(journal 'map(select(.type == "candidate") | .clock) | join(" ")')"
SHIM_CUDA=exclusive SHIM_FAULTS=exclusive against 0 "$imitated" "${one[@]}"
assert_equal timed "$(cuda_cells)"
assert_has "$folder/report.html" "CUDA was timed after OpenCL"

# An nvcc that fails does not fail `make`, and is not tried again.
cat >"$tmp/nvcc" <<END
#!/bin/sh
echo called >>"$tmp/calls"
echo "unsupported GNU version" >&2
exit 1
END
chmod +x "$tmp/nvcc"
mkdir "$tmp/build"
cp -pR "$BUILD"/{bench,engine,kernels,library,physics,embedded.?,everything.a} "$tmp/build"
there=(BUILD="$tmp/build" PROGRAM="$tmp/muca-bench")
make_there "${there[@]}" NVCC="$tmp/nvcc"
assert_says "could not be built"
assert_has "$tmp/build/cuda.log" "unsupported GNU version"
assert test -x "$tmp/muca-bench" -a ! -e "$tmp/muca-bench-cuda"
rm "$tmp/calls"
make_there "${there[@]}" NVCC="$tmp/nvcc"
assert test ! -e "$tmp/calls"
MAKEFLAGS='' run 2 make -s "${there[@]}" NVCC= cuda
assert_says "There is no nvcc"

have nvcc || skip "nvcc is not installed"
rm "$tmp/build/cuda.log"
make_there "${there[@]}" NVCCFLAGS="-Werror all-warnings -Wno-deprecated-gpu-targets -Xcompiler -Wall,-Wextra,-Werror"
run 2 "$tmp/muca-bench-cuda"
assert_has "$err" "muca-bench-cuda verify"
