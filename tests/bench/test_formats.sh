#!/usr/bin/env bash
# Result folders, checkpoints and stores of every format so far still open, and mean what they did.
source tests/support/simulate.sh
kept=tests/data/formats

# unpack FOLDER: a writable copy, in $copy.
unpack() {
    copy=$tmp/${1#"$kept/"}
    mkdir -p "$copy"
    cp "$1"/* "$copy"
    gunzip "$copy"/*.gz
}

# same_table OLD NEW [COLUMN...]: those columns of the old table, or all, are in the new one. Numbers
# may differ as maths libraries do.
same_table() {
    assert_equal "$(wc -l <"$1")" "$(wc -l <"$2")"
    awk -F, -v only=" ${*:3} " '
        { gsub(/, /, " ") } # only quoted names have these
        FNR == 1 { for (i = 1; i <= NF; i++) name[i] = $i; next }
        NR == FNR { for (i = 1; i <= NF; i++) old[FNR, name[i]] = $i; next }
        { for (i = 1; i <= NF; i++) new[FNR, name[i]] = $i }
        END {
            for (cell in old) {
                split(cell, at, SUBSEP)
                if (only != "  " && !index(only, " " at[2] " ")) continue
                a = old[cell]; b = new[cell]; compared++
                if (a "" != b "" && !(b ~ /^-?[0-9]/ && a == b) && !(a * b > 0 && (a - b) ^ 2 < 1e-16 * a * b)) {
                    print "row " at[1] ", " at[2] ": was " a ", is " b; wrong = 1
                }
            }
            exit wrong || !compared
        }' "$1" "$2" || fail "$2 differs from $1"
}

for folder in "$kept"/tuning-*; do
    unpack "$folder"
    run 0 "$MUCA_BENCH" report "$copy"
    assert test -s "$copy/report.html"
    same_table "$folder/best.csv" "$copy/best.csv" workload L variant status ns_per_flip ci_low options
    [[ $folder != *-ranking ]] || same_table "$folder/ranking.csv" "$copy/tables/ranking.csv" seconds
    L=$(jq -s 'map(.problem.L // empty)[0]' "$copy/journal.jsonl")
    run 0 "$MUCA_BENCH" best "$copy" --format cl -L "$L"
    assert_has "$out" "kernel "
    run 0 "$MUCA_BENCH" compare "$copy" "$copy"
    assert_matches "$out" ' winner .* 1\.00+ '
    run 0 "$MUCA_BENCH" export "$copy"
    assert_true "$(jq '.results | length' "$out") >= 1"
done

for folder in "$kept"/merged-*; do
    unpack "$folder"
    PATH=/nonexistent run 0 "$MUCA_BENCH" report "$copy"
    same_table "$folder/best.csv" "$copy/best.csv" workload device L variant ns_per_flip ci_low speedup
    assert_has "$copy/report.html" 'chosen by -L 16'
    run 0 "$MUCA_BENCH" best "$copy" --format json
    assert_equal '["mine"]' "$(jq -c '.best | map(.device)' "$out")"
    run 0 "$MUCA_BENCH" compare "$copy" "$copy"
    run 0 "$MUCA_BENCH" export "$copy"
done

for folder in "$kept"/store-*; do
    mkdir -p "$tmp/$folder/muca-bench/winners"
    cp "$folder"/*.json "$tmp/$folder/muca-bench/winners"
    XDG_DATA_HOME=$tmp/$folder run 0 "$MUCA_BENCH" best --format json
    assert_equal "$(jq -cS .knobs "$folder"/*.json)" "$(jq -cS '.best[0].knobs' "$out")"
done

# A table that is not understood would be written again.
for folder in "$kept"/exact-*; do
    mkdir -p "$tmp/$folder/muca-bench/exact"
    cp "$folder/L4.dat" "$tmp/$folder/muca-bench/exact"
    touch -t 200001010000 "$tmp/$folder/muca-bench/exact/L4.dat"
    XDG_CACHE_HOME=$tmp/$folder run 0 "$MUCA_BENCH" exact 4
    assert_has "$out" "0 20524"
    assert test "$tmp/$folder/muca-bench/exact/L4.dat" -ot "$tmp"
done

# A finished run is analysed again from its checkpoint, with no new sampling. A canonical run's errors
# and times are estimated anew, and the spin glass's 16 measurements support only its hottest row.
for folder in "$kept"/simulation-*/*; do
    unpack "$folder"
    if [[ $folder == */muca-ising2d ]]; then
        run 0 "$MUCA_BENCH" report "$copy"
        assert_has "$copy/report.html" muca-ising2d
    fi
    rm "$copy"/*.csv
    resume=("$MUCA_BENCH" simulate "$copy/config.yaml" --out "$copy" --resume --no-figures
        --set simulation.lattices=1)
    if [[ $folder == */spinglass ]]; then
        run 1 "${resume[@]}"
        assert_equal "$(record "$folder" .steps) 1" "$(record "$copy" '"\(.steps) \(.sessions | length)"')"
        continue
    fi
    run 0 "${resume[@]}"
    assert test -s "$copy/lattice.npy"
    assert_equal "ok 1" "$(record "$copy" '"\(.status) \(.sessions | length)"')"
    for table in "$folder"/*.csv; do
        names=()
        ! grep -q tau_energy "$table" || names=(beta energy specific_heat abs_m susceptibility binder)
        same_table "$table" "$copy/${table##*/}" "${names[@]}"
    done
done

# A study finds its run in the subfolder that it had before the seed became a list.
for folder in "$kept"/study-*; do
    rm -rf "$tmp/simulation-1/ising2d"
    unpack "$kept/simulation-1/ising2d"
    mkdir "$tmp/study"
    mv "$copy" "$tmp/study/L8"
    cp "$folder/study.json" "$tmp/study"
    run 0 "$MUCA_BENCH" simulate "$tmp/study/L8/config.yaml" --out "$tmp/study" --resume --no-figures
    assert_has "$err" "Resuming the run in $tmp/study/L8"
    assert_equal "$(jq -c .runs "$folder/study.json")" "$(jq -c .runs "$tmp/study/study.json")"
    PATH=/nonexistent run 0 "$MUCA_BENCH" report "$tmp/study"
    rm -r "$tmp/study"
done

# A checkpoint from before a setting existed counts as having its default, and no other value.
unpack "$kept/unfinished-1"
head -c -32 "$copy/checkpoint" |
    LC_ALL=C sed '2s/"problem.rounds":10,//; 2s/"simulation.flatness":[0-9.]*,//' >"$tmp/older"
assert_lacks "$tmp/older" flatness
printf '%b' "$(sha256sum <"$tmp/older" | cut -c1-64 | sed 's/../\\x&/g')" |
    cat "$tmp/older" - >"$copy/checkpoint"
pin_fast
older=("$MUCA_BENCH" simulate "$copy/config.yaml" --out "$copy" --resume --no-figures "${variant[@]}")
run 2 "${older[@]}" --set simulation.flatness=0.1
assert_has "$err" "simulation.flatness is not set there"
run 0 "${older[@]}"
same_table "$kept/unfinished-1/unbroken-dos.csv" "$copy/dos.csv"
rm -r "$copy"

# One that was stopped in production ends as the unbroken run did then.
for folder in "$kept"/unfinished-*; do
    unpack "$folder"
    run 0 "$MUCA_BENCH" simulate "$copy/config.yaml" --out "$copy" --resume --no-figures "${variant[@]}"
    assert_true "$(record "$copy" '.sessions[1].first_step') > 0"
    same_table "$folder/unbroken-dos.csv" "$copy/dos.csv"
done

# The formats that are written today have been kept.
written() {
    sed -nE "s/.*\\b$1 = ([0-9]+).*/\\1/p" "$2"
}
assert test -d "$kept/tuning-$(written MB_JOURNAL_FORMAT engine/tune/records/journal.h)"
assert test -d "$kept/merged-$(written MB_MERGED_FORMAT bench/report/data/merged_runs.h)"
assert test -d "$kept/store-$(written MB_STORE_FORMAT engine/tune/records/winner_store.h)"
assert test -d "$kept/study-$(written FORMAT bench/folders/study_folder.c)"
for config in configs/{simulate-*,dos,dos3d}.yaml; do
    workload=$(sed -n 's/^workload: *\([^ ]*\).*/\1/p' "$config")
    assert test -d "$kept/simulation-$(written FORMAT bench/session/simulation_record.c)/$workload"
done
assert test -d "$kept/unfinished-$(written MB_CHECKPOINT_FORMAT engine/simulate/checkpoint.h)"
