#!/usr/bin/env bash
# Every shipped simulation, made small, writes the same tables on three ranks as in one process.
source tests/support/ranks.sh
use_mpi mpich || exit 77

for config in configs/simulate-*.yaml; do
    workload=$(awk '$1 == "workload:" { print $2 }' "$config")
    small=(L=8 pinned)
    for setting in thermalisation=40 measurements=64 production=3e6 final_ln_f=1e-5; do
        ! grep -q "^  ${setting%=*}:" "$config" || small+=("simulation.$setting")
    done
    choose "$workload" "${small[@]}"
    job=(simulate "$config" --device cpu --no-figures "$patient" "${sets[@]}")
    run 0 "$MUCA_BENCH" "${job[@]}" --out "$tmp/one"
    run 0 "${mpirun[@]}" 3 "$program" "${job[@]}" --out "$tmp/three"
    assert_true "$(busy_devices "$tmp/three") > 1"
    same_tables "$tmp/one" "$tmp/three"
    echo "$workload: $(record "$tmp/three" '[.sessions[0].devices[].walkers] | join(" + ")') walkers"
    rm -r "$tmp/one" "$tmp/three"
done
