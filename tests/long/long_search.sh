#!/usr/bin/env bash
# Usage: [SPACES=folder] tests/long/long_search.sh
# On recorded spaces, the default search averages 0.972 of the optimum after 100 evaluations and
# 0.995 after 200, and is nowhere below random.
source tests/support/lib.sh

spaces=${SPACES:-../shared/data/gpu-spaces}
[[ -d $spaces ]] || skip "$spaces is absent"

fraction() {
    run 0 "$MUCA_BENCH" replay "$@" --seed 1
    tail -n 1 "$out"
}

# averages LEAST OPTION...
averages() {
    local sum=0 count=0 space learning random
    for space in "$spaces"/*.csv; do
        learning=$(fraction "$space" "${@:2}")
        random=$(fraction "$space" "${@:2}" --strategy random)
        echo "${space##*/}: learning $learning, random $random"
        assert_true "$learning >= $random"
        sum+=" + $learning" count=$((count + 1))
    done
    LC_ALL=C awk "BEGIN { print \"mean with ${*:2}:\", ($sum) / $count }"
    assert_true "($sum) / $count >= $1"
}

averages 0.972 --evaluations 100 --runs 100
averages 0.995 --evaluations 200 --runs 50
