#!/usr/bin/env bash
# Several devices of one machine: two runtimes at once, and imitated cards with their faults.
source tests/support/ranks.sh
need_shim

pin_fast
# A flat histogram needs iterations of more than 1000 steps, in which the faults below strike.
small=(simulate configs/simulate-muca.yaml --set problem.L=8 --set problem.walkers=512
    --set simulation.flatness=0.2 --set simulation.production=2e7 --no-figures "$patient")
run 0 "$MUCA_BENCH" "${small[@]}" "${variant[@]}" --out "$tmp/whole"

if have_intel; then
    mkdir "$tmp/vendors"
    cp /etc/OpenCL/vendors/pocl.icd "$INTEL_OPENCL"/etc/OpenCL/vendors/*.icd "$tmp/vendors"
    # If PoCL comes first, it loads a C++ library that is too old for Intel's runtime.
    run 0 env OCL_ICD_VENDORS="$tmp/vendors" LD_PRELOAD="$INTEL_OPENCL/lib/libstdc++.so.6" \
        "$MUCA_BENCH" "${small[@]}" "${variant[@]}" --device 'pocl,(intel)' --out "$tmp/both"
    assert_equal 2 "$(busy_devices "$tmp/both")"
    same_tables "$tmp/whole" "$tmp/both"
fi

pin work_group=64
cards=("${small[@]}" "${variant[@]}" --device gpu)
places() {
    record "$1" '[.sessions[-1].devices[] | "\(.rank)@\(.pci[5:7])"] | join(" ")'
}

# Identical cards are tuned once, and a card on two platforms is used once.
run 0 on_shim gfx1030,gfx1030-twin,gfx1030-mesa "$MUCA_BENCH" "${cards[@]}" --out "$tmp/identical" \
    --set 'knobs.work_group=[64,128]'
assert_equal 1 "$(grep -c "tuning for" "$err")"
assert_equal "0@83 0@84" "$(places "$tmp/identical")"
same_tables "$tmp/whole" "$tmp/identical"

# A device that is lost, or hangs, ends the run, which resumes from its checkpoint elsewhere.
faulty() {
    SHIM_STEPS=1000 SHIM_FAULTS=$1 run 1 on_shim gfx1030,gfx1030-twin timeout 120 "${@:2}" \
        "${cards[@]}" --out "$tmp/lost" --resume --set run_deadline=2s
    assert_has "$err" "are whole"
    assert test -s "$tmp/lost/checkpoint"
}
faulty lost-device "$MUCA_BENCH"
assert_matches "$err" "6800 XT.*driver error"
faulty kernel-hang "$MUCA_BENCH"
assert_matches "$err" "6800 XT.* has given no answer for 2 s"

if use_mpi mpich; then
    faulty lost-device "${mpirun[@]}" 1 env -u SHIM_FAULTS "$program" "${cards[@]}" --out "$tmp/lost" \
        --resume --set run_deadline=2s : -np 1 "$program"
    assert_matches "$err" "rank 1: .*6800 XT.*driver error"
    faulty lost-device "${mpirun[@]}" 2 "$program" # both fail, and the first failure is told
    assert_matches "$err" "^muca-bench: [^:]*6800 XT.*driver error"

    # The card at 83 hangs from the second core. With `any`, ranks still take a card each.
    if taskset -c 0 true && taskset -c 1 true; then
        # shellcheck disable=SC2016
        bound=(bash -c 'exec taskset -c "$PMI_RANK" "$@"' - env HWLOC_THISSYSTEM=1
            HWLOC_XMLFILE=tests/data/two-sockets.xml)
        run 0 on_shim gfx1030,gfx1030-twin "${mpirun[@]}" 2 "${bound[@]}" \
            env -u HWLOC_SYNTHETIC -u HWLOC_COMPONENTS \
            "$program" "${cards[@]}" --device any --out "$tmp/near"
        assert_equal "0@84 1@83" "$(places "$tmp/near")"
        same_tables "$tmp/whole" "$tmp/near"
    else
        skip_part "processors 0 and 1 are not both usable"
    fi
fi
run 0 "$MUCA_BENCH" "${cards[@]}" --device cpu --out "$tmp/lost" --resume
assert_has "$err" Resuming
same_tables "$tmp/whole" "$tmp/lost"

# Two cards are tuned side by side: both begin, although neither gets anywhere.
tune=("$MUCA_BENCH" configs/quick.yaml "${variant[@]}" --device "6800,3090"
    --set={problem.{L=8,walkers=512},floors=false,budget=1ms,compile_deadline=1h})
three=gfx1030,gfx1030-mesa,rtx3090
SHIM_FAULTS=compiler-hang on_shim $three timeout 120 "${noting[@]}" "${tune[@]}" --out "$tmp/stuck" \
    >"$out" 2>"$err" &
until (($(grep -c "^Tuning on" "$err") >= 2)) || ! kill -0 $!; do sleep 0.05; done
assert kill -INT "$(<"$tmp/pid.0")"
wait $! || true
assert_equal "(NVIDIA) (ROCm)" "$(awk '/^Tuning on/ { print $NF }' "$err" | sort | xargs)"

# One card's second platform waits for its turn. Jobs count as devices do.
run 0 on_shim $three "${tune[@]}" --out "$tmp/tuned"
assert_equal true "$(jq -s '[.[] | select(.type == "candidate" or .type == "verdict").job] |
    index(1) > rindex(0) and index(1) > rindex(2)' "$tmp/tuned/journal.jsonl")"
