#!/usr/bin/env bash
# Usage: [SPACES=folder] tests/long_search.sh
# On recorded spaces, the default search averages 0.985 of the optimum and is nowhere below random.
source tests/support/lib.sh

spaces=${SPACES:-../shared/data/gpu-spaces}
[[ -d $spaces ]] || skip "$spaces is absent"

fraction() {
    run 0 "$MUCA_BENCH" replay "$@" --evaluations 200 --seed 1 --runs 50
    tail -n 1 "$out"
}

sum=0 count=0
for space in "$spaces"/*.csv; do
    learning=$(fraction "$space")
    random=$(fraction "$space" --strategy random)
    echo "${space##*/}: learning $learning, random $random"
    assert_true "$learning >= $random"
    sum+=" + $learning" count=$((count + 1))
done
LC_ALL=C awk "BEGIN { print \"mean:\", ($sum) / $count }"
assert_true "($sum) / $count >= 0.985"
