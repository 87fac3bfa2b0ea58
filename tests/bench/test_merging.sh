#!/usr/bin/env bash
# Reports that are filtered, labelled or merged, and their folders as inputs of the other commands.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/folders.sh
need jq
in_tmp=(env -C "$tmp" PATH=/nonexistent OCL_ICD_VENDORS=/nonexistent "$(realpath "$MUCA_BENCH")")

# here STATUS ARGUMENT...: run the program in $tmp, without gnuplot.
here() {
    run "$1" "${in_tmp[@]}" "${@:2}"
}

# problems FOLDER: the devices and sizes in its best.csv.
problems() {
    columns "$tmp/$1/best.csv" device L | paste -sd ,
}

journal "$tmp/two" format=2 devices=2 sizes='8 16 32' rounds='7 10'
journal "$tmp/one" format=2 sizes='8 16' workload=muca-ising2d
stats "$tmp/a/run" 8 0.5
stats "$tmp/b/run" 8 0.7
stats "$tmp/k16" 16 0.6

filters() {
    here 0 report two
    local whole
    whole=$(checksums "$tmp/two")
    here 0 report two -L 8,32,64 --device gpu --set problem.rounds=7
    assert_has "$err" 'nothing matches at L=64'
    local part=results/report-filtered
    assert_equal 'Device 1 (Toy) 8,Device 1 (Toy) 32' "$(problems $part)"
    assert_equal '0.105 2' "$(cell "$tmp/$part/best.csv" ns_per_flip) $(cell "$tmp/$part/best.csv" floor_ratio)"
    assert_equal '' "$(grep -rl 'Device 0 (Toy)' "$tmp/$part" --exclude=merged.json || true)"
    assert_has "$tmp/$part/report.html" 'chosen by -L 8,32,64 --device gpu --set problem.rounds=7.'
    here 2 report two -L 8 --out two/
    assert_has "$err" 'must not replace its whole one'
    here 2 report $part -L 8
    here 2 report mine=two --out two
    assert_equal "$whole" "$(checksums "$tmp/two")"

    # A run counts once, whether a merged report has it whole or in part, and however it is named.
    here 0 report two --out all
    local words
    for words in "$part ./two" "./two $part" "$part all ./two"; do
        # shellcheck disable=SC2086
        here 0 report $words --out once
        assert cmp "$tmp/two/best.csv" "$tmp/once/best.csv"
    done
    here 0 report two -L 16 --out rest
    here 0 report $part rest --out once
    assert_equal '1 8,4 16,1 32' "$(columns "$tmp/once/best.csv" L | sort -n | uniq -c | xargs -n 2 | paste -sd ,)"

    here 2 report two -L 64
    assert_has "$err" 'Device 0 (Toy), rounds=7, L=8'
    local sizes
    for sizes in '' '8,' 8,x 0; do
        here 2 report two -L "$sizes"
        assert_has "$err" '-L: '
    done
}

labels() {
    here 0 report K20m=a/run/stats.dat K20m=k16 mine=one --out labelled
    assert_equal 'K20m 8,K20m 16,mine 8,mine 16' "$(problems labelled)"
    local figure=$tmp/labelled/figures/scaling.csv
    assert_equal '1 0.5  0,1 0.6  0' "$(columns "$figure" series ns_per_flip ci_low screening | head -n 2 | paste -sd ,)"
    assert_has "$tmp/labelled/tables/summary.md" '| K20m, cudamuca, wall clock | 16 | 1024 | 0.600 |  |'
    assert_has "$tmp/labelled/figures/scaling.gp" 'whole weight iteration'
    assert_says 'A stats.dat of cudamuca names no device and has no interval'

    here 0 report a/run b/run k16/stats.dat old=two -L 8,16 --device run,k16,cpu --set problem.rounds=7 --out unlabelled
    assert_equal 'run #1 8,run #2 8,k16 16,old 8,old 16' "$(problems unlabelled)"
    here 0 report old=two --out both
    assert_has "$tmp/both/best.csv" ',old: Device 1 (Toy),'

    cp -r "$tmp/one" "$tmp/L=8"
    here 0 report L=8
    assert_equal 'Device (Toy) 8,Device (Toy) 16' "$(problems L=8)"
    assert_has "$tmp/L=8/figures/scaling.csv" ',baseline of Device (Toy),'
    assert_equal 2 "$(grep -c ',winner,' <(tail -n +2 "$tmp/L=8/figures/scaling.csv"))"
    assert_lacks "$tmp/L=8/figures/scaling.csv" 'of winner'
    here 0 report q=2=L=8
    assert_equal 'q=2 8,q=2 16' "$(problems results/report)"
    here 2 report =one
    here 2 report mine=nowhere
    assert_has "$err" 'nowhere'
    here 2 best k16
    assert_has "$err" 'no variants'
}

two_cards() {
    here 0 compare a/run b/run
    assert_has "$out" 'device: not named in a/run/stats.dat → not named in b/run/stats.dat'
    assert_lacks "$out" 'are the same'
    here 0 compare K20m=a/run mine=one --device cpu
    assert_matches "$out" '^K20m, cudamuca, wall clock → mine +8 +winner +0.5000 +0.2500 '
    here 0 compare <(cat "$tmp/k16/stats.dat") one
    assert_matches "$out" ' 16 +winner +0.6000 +0.3125 '
    sed -i 's/0.7 nsec/0.7 usec/' "$tmp/b/run/stats.dat"
    here 2 report b/run
    assert_has "$err" 'stats.dat:3: '
}

merged_folders() {
    here 0 report K20m=k16 mine=one -L 16 --out merged
    here 0 best mine=one -L 16 --format json
    mv "$out" "$tmp/expected.json"
    mkdir "$tmp/elsewhere"
    mv "$tmp/merged" "$tmp/elsewhere/copy"
    mv "$tmp/one" "$tmp/later"
    rm -r "$tmp/k16"
    local before
    before=$(cd "$tmp/elsewhere/copy" && cat best.csv report.tex merged.json)
    here 0 report elsewhere/copy
    assert_nothing_aside "$tmp/elsewhere/copy"
    assert_equal "$before" "$(cd "$tmp/elsewhere/copy" && cat best.csv report.tex merged.json)"
    here 0 best elsewhere/copy --format json
    assert cmp "$tmp/expected.json" "$out"
    here 0 export elsewhere/copy
    assert_equal 1 "$(jq '.metadata.problems | length' "$out")"
    here 0 compare elsewhere/copy later
    assert_matches "$out" '^mine → Device \(Toy\) +16 +winner +0.3125 +0.3125 '
    assert_equal '  Device (Toy), L=8' "$(grep -A1 'Only in B' "$out" | tail -n 1)"
    here 0 report old=elsewhere/copy new=later --out again
    assert_equal 'old: K20m 16,old: mine 16,new 8,new 16' "$(problems again)"

    local file=$tmp/again/merged.json
    sed -i '1s/1/2/' "$file"
    here 2 best again
    assert_has "$err" 'has format 2'
    sed -i '1s/2/1/; 9s/,"/,/' "$file"
    here 2 best again
    assert_has "$err" 'again/merged.json:9: it is damaged'
    rm "$file"
    here 2 compare again later
    assert_has "$err" 'report them again'
}

filters
labels
two_cards
merged_folders

# A setting that the older run lacks does not split a series, while it is left at auto.
journal "$tmp/older" name=Older sizes=8
journal "$tmp/newer" name=Newer sizes=8
sed -i 's/"problem":{/&"order":"auto",/' "$tmp/newer/journal.jsonl"
run 0 bench best "$tmp/older" "$tmp/newer"
assert_has "$out" 'Newer (Toy)'
assert_lacks "$out" order=auto
