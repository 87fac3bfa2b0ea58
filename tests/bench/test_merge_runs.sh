#!/usr/bin/env bash
# `merge` on recorded simulations: its files, merging again, studies, and what it refuses.
source tests/support/simulate.sh
cp -r tests/data/formats/seeds-1/. "$tmp"
cd "$tmp"

# merge STATUS OUT DIR...
merge() {
    run "$1" "$MUCA_BENCH" merge "${@:3}" --out "$2" --no-figures
}

# refused TEXT DIR...
refused() {
    merge 2 nothing "${@:2}"
    assert_has "$err" "$1"
    assert test ! -e nothing
}

# altered FOLDER FILTER: a copy in `altered`, with another record.
altered() {
    rm -rf altered
    cp -r "$1" altered
    jq "$2" "$1/simulation.json" >altered/simulation.json
}

# assert_close FILE FILE COLUMN TOLERANCE
assert_close() {
    local a b
    while read -r a b; do
        assert_true "($a - $b)^2 <= ($4 * $a)^2"
    done < <(paste -d ' ' <(numbers "$1" "$3") <(numbers "$2" "$3"))
}

checksums() {
    find ladder canonical -type f -exec cksum {} + | sort
}
before=$(checksums)

for kind in ladder canonical; do
    # The recorded merged run is what its parts give, and with a third it is what all three give.
    merge 0 $kind-two $kind/1 $kind/2
    merge 0 $kind-three $kind/1 $kind/2 $kind/3
    merge 0 $kind-again $kind/merged $kind/3
    for column in energy specific_heat binder; do
        assert_close $kind/merged/thermo.csv $kind-two/thermo.csv $column 1e-9
        assert_close $kind/merged/thermo.csv $kind-two/thermo.csv ${column}_error 1e-6
        assert_close $kind-three/thermo.csv $kind-again/thermo.csv $column 1e-4
        assert_close $kind-three/thermo.csv $kind-again/thermo.csv ${column}_error 0.1
    done
    assert_equal "$(head -n 1 $kind/1/thermo.csv)" "$(head -n 1 $kind-again/thermo.csv)"
    assert_equal "[1,2,3] [1,2,3] ok" \
        "$(record $kind-again '"\(.problem.seed) \(.merged | map(.seed)) \(.status)"')"
    assert cmp $kind-again/exact_thermo.csv $kind/1/exact_thermo.csv

    refused "$kind/1 is given twice" $kind/1 $kind/2 ./$kind/../$kind/1
    refused "(in its part 2) and $kind/2 share random numbers" $kind/merged $kind/2
    altered $kind/2 '.problem.rounds = 7'
    refused "share random numbers, as both have problem.seed=2" $kind/2 altered
    altered $kind/2 '.status = "unfinished"'
    refused "altered is unfinished" $kind/1 altered
    altered $kind/2 .
    rm altered/jackknife.*
    refused "with --resume, which writes the file" $kind/1 altered
    cp $kind/3/jackknife.* altered
    refused "belong" $kind/1 altered
done
assert_equal '["ladder.csv"]' "$(record ladder-two '.results.not_merged | tojson')"
assert_has canonical-again/series.npy "(2, 48, 128, 2"
assert cmp canonical-again/series.npy canonical-three/series.npy
assert_equal "3 48" "$(numbers canonical-again/agreement.csv runs walkers | uniq)"

refused "is a run of dos-ising2d, and canonical/2 one of ising2d" ladder/1 canonical/2
refused "no two of these runs" ladder/1
refused "ladder is not the folder of a simulation" ladder
altered canonical/2 '.problem.bits = 16'
refused "problem.bits is 32 in one, and 16 in the other" canonical/1 altered
altered ladder/2 '.simulation.energy_max = 0'
refused "simulation.energy_max is not set in one" ladder/1 altered
altered canonical/2 '.problem.measure_every = 0'
refused "a problem that this program cannot run" altered canonical/1
altered canonical/2 .
sed -i.old '3s/,[^,]*,/,x,/' altered/jackknife.csv
refused "altered/jackknife.csv:3: " canonical/1 altered
sed '3s/[^,]*$//' canonical/2/jackknife.csv >altered/jackknife.csv
refused "jackknife.csv does not belong" canonical/1 altered

# Other updates leave only τ without a meaning.
altered canonical/2 '.problem.update = "heat_bath"'
merge 0 updates canonical/1 altered
assert_equal "" "$(thermo updates tau_energy | xargs)"
assert_close updates/thermo.csv canonical-two/thermo.csv energy 1e-12

# Runs that could each hide the bias of few bits.
for seed in 1 2; do
    altered canonical/$seed '.problem.bits = 4'
    mv altered bits-$seed
done
merge 1 bits bits-1 bits-2
assert_has bits/thermo.csv "too few bits"

# A run of another temperature under this one's name.
altered canonical/2 .
for table in thermo jackknife series; do
    sed -E 's/^0\.3,/swap,/; s/^0\.4,/0.3,/; s/^swap,/0.4,/' canonical/2/$table.csv >altered/$table.csv
done
merge 1 swapped canonical/1 altered
assert_equal "the runs disagree" "$(thermo swapped status | uniq)"
assert test ! -e swapped/series.npy

# A spin glass's samples are joined. Its arrays keep the same samples where they reach their limit.
merge 0 samples glass/1 glass/2
assert_equal "$(seq 0 31)" "$(numbers samples/lowest.csv sample)"
assert cmp <(tail -c 1024 samples/bonds.npy) <(tail -q -c 512 glass/[12]/bonds.npy)
altered glass/1 ".results.sites = $((2 ** 30 / 3 / 20))"
merge 0 cut altered glass/2
assert_has "$err" "bonds.npy has the first 20 of 32 samples"
assert_has cut/lowest_spins.npy "(20, 4, 4"
assert cmp <(tail -c 640 cut/bonds.npy) <(tail -c 1024 samples/bonds.npy | head -c 640)

# Rows that a spreadsheet has rounded, filtered or moved would be lost without a word.
# shellcheck disable=SC2016 # the $ is sed's
for damage in 'overlap s/^0\.3*,/0.333333333,/' 'overlap 2{h;d;};3G' 'samples $d' 'lowest $d'; do
    table=${damage%% *}.csv
    altered glass/2 .
    sed "${damage#* }" "glass/2/$table" >"altered/$table"
    refused "$table does not belong" glass/1 altered
done

# A model of the library, whose fingerprint differs between sizes.
merge 0 own-model library/1 library/L4 library/2
assert_equal '["L3","L4"]' "$(jq -c .runs own-model/study.json)"
assert_equal 2 "$(record own-model/L3 .results.merged_runs)"
altered library/2 '.problem.model = "0"'
refused "different problems: problem.model" library/1 altered

# No file is lost, and no input changes.
ln -s ladder/1 link
for folder in ladder/1 ladder/1/new/deeper link/new; do
    merge 2 $folder ladder/1 ladder/2
    assert_has "$err" "is within the input ladder/1"
done
merge 2 ladder-two ladder/1 ladder/3
assert_has "$err" "holds an earlier run"
mkdir mine
echo precious >mine/dos.csv
merge 0 mine ladder/1 ladder/2
assert_has mine/set-aside-1/dos.csv precious
assert_equal "$before" "$(checksums)"

# Several sizes give a study, as studies do.
merge 0 study ladder/L6 ladder/1 ladder/2
assert_equal '["L4","L6"]' "$(jq -c .runs study/study.json)"
assert cmp study/L4/dos.csv ladder-two/dos.csv
assert_equal "4 6" "$(numbers study/peaks.csv L | uniq | xargs)"
PATH=/nonexistent run 0 "$MUCA_BENCH" merge study ladder/3 --out larger
assert cmp larger/L4/dos.csv ladder-again/dos.csv
assert_has larger/L4/report.html "merged from 3 runs"
assert test -s larger/report.html
rm -r study/L6
refused "study is an unfinished study" study ladder/3
