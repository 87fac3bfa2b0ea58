#!/usr/bin/env bash
# An imitated node of four MI300A, and cards that admit one process each.
source tests/support/ranks.sh
need_shim

node=mi300a-0,mi300a-1,mi300a-2,mi300a-3
pin work_group=64
small=(simulate configs/simulate-muca.yaml --set problem.L=4 --set problem.walkers=512
    --set simulation.production=2e6 --no-figures "$patient" "${variant[@]}")
run 0 "$MUCA_BENCH" "${small[@]}" --out "$tmp/whole"

# simulates NAME PLACES PROFILES COMMAND...: as one device does, on these RANK@DOMAIN. Shares start
# equal, but how they end depends on the load.
simulates() {
    run 0 on_shim "${@:3}" "${small[@]}" --device gpu --out "$tmp/$1"
    assert_equal "$2" "$(record "$tmp/$1" \
        '[.sessions[-1].devices[] | "\(.rank)@\(.pci[3:4])"] | join(" ")')"
    assert_has "$err" "512 walkers on 4 devices"
    same_tables "$tmp/whole" "$tmp/$1"
}
simulates alone "0@0 0@1 0@2 0@3" $node "$MUCA_BENCH"

if use_mpi mpich; then
    # In exclusive mode, a rank that opened another's card would keep it from its owner.
    SHIM_FAULTS=exclusive simulates ranks "0@0 1@1 2@2 3@3" $node "${mpirun[@]}" 4 "$program"
    assert_lacks "$SHIM_LOG" refused
    # shellcheck disable=SC2016
    own=(bash -c 'for name in $0; do export "$name=$((3 - PMI_RANK))"; done; exec "$@"')
    for names in SHIM_CGROUP HIP_VISIBLE_DEVICES \
        "ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL CUDA_VISIBLE_DEVICES"; do
        simulates "${names%% *}" "0@3 1@2 2@1 3@0" $node "${mpirun[@]}" 4 "${own[@]}" "$names" "$program"
    done
fi

# All four are tuned side by side: they all begin, although none gets anywhere.
tune=("$MUCA_BENCH" configs/amd.yaml "${variant[@]}" --device amd-gpu
    --set={problem.{L=4,walkers=512},floors=false,budget=1ms,compile_deadline=1h})
SHIM_FAULTS=compiler-hang on_shim $node timeout 120 "${noting[@]}" "${tune[@]}" --out "$tmp/stuck" \
    >"$out" 2>"$err" &
until (($(grep -c "^Tuning on" "$err") >= 4)) || ! kill -0 $!; do sleep 0.05; done
assert kill -INT "$(<"$tmp/pid.0")"
wait $! || true
assert_equal 4 "$(grep -c "^Tuning on AMD Instinct MI300A" "$err")"

# Only the card that the mask leaves is ever opened, by the tuner or by a worker.
: >"$SHIM_LOG"
run 0 on_shim $node HIP_VISIBLE_DEVICES=2 "${tune[@]}" --out "$tmp/masked"
assert_equal "context: mi300a-2" "$(grep ^context "$SHIM_LOG" | sort -u)"

# Nor is a card opened that was not selected, and workers use the images that the tuner found.
: >"$SHIM_LOG"
SHIM_FAULTS=exclusive run 0 on_shim gfx1030,rtx3090 "${tune[@]}" --device 3090 \
    --set knobs.weights=image2d --out "$tmp/one"
assert_equal "context: rtx3090" "$(grep ^context "$SHIM_LOG" | sort -u)"
assert_equal IMAGE_CHANNELS=1 "$(grep -ho 'IMAGE_CHANNELS=.' "$SHIM_LOG" "$tmp/one/best.csv" | sort -u)"
