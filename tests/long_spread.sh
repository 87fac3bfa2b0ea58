#!/usr/bin/env bash
# Every shipped simulation writes the same tables on three ranks as in one process.
# SPREAD='potts2d xy-hmc' chooses configs, and SPREAD_SETS adds options, such as a smaller L.
source tests/support/ranks.sh
use_mpi mpich || exit 77
read -ra extra <<<"${SPREAD_SETS:-}"

compared=0
for config in configs/simulate-*.yaml; do
    name=$(basename "${config#*simulate-}" .yaml)
    [[ " ${SPREAD:-$name} " == *" $name "* ]] || continue
    job=(simulate "$config" --device cpu --no-figures "${extra[@]}")
    run 0 "${mpirun[@]}" 3 "$program" "${job[@]}" --out "$tmp/$name-3"
    assert_true "$(busy_devices "$tmp/$name-3") > 1"
    pin_as "$tmp/$name-3" # floating-point models need the same variant
    run 0 "$MUCA_BENCH" "${job[@]}" "${variant[@]}" --out "$tmp/$name-1"
    same_tables "$tmp/$name-1" "$tmp/$name-3"
    echo "$name: the same with $(record "$tmp/$name-3" '[.sessions[0].devices[].walkers] | join(" + ")') walkers"
    compared=$((compared + 1))
done
assert test $compared -gt 0
