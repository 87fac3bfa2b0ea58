#!/usr/bin/env bash
# `report` on made-up journals: the numbers in its tables and figures, and what it does without.
source tests/support/lib.sh
source tests/support/journal.sh

# The same program where gnuplot cannot be found, which is also much quicker.
tables_only() {
    PATH=/nonexistent bench report "$@"
}

winners_and_floors() {
    local dir=$tmp/plain
    journal "$dir" notice='No AMD GPU was found.' warning='Close other programs'
    cp "$dir/journal.jsonl" "$tmp/before"
    run 0 tables_only "$dir"
    assert cmp "$tmp/before" "$dir/journal.jsonl"
    assert_matches "$out" '^Device \(Toy\) +8 +4096 +0.250 +0.24[78]–0.25[23] +40.0 +2.00 +1$'
    assert_has "$dir/report.html" '-cl-std=CL1.2 -DL=16 -DWORK_GROUP=64 -DLANES=16'
    assert_has "$dir/report.html" 'ties with work_group=32'
    assert_matches "$dir/tables/summary.csv" ',1,local-private-64-16$'
    assert_has "$out" 'Warning: No AMD GPU was found.'
    assert_has "$out" 'L=8: Close other programs'
    assert_has "$err" 'gnuplot is not installed'
    assert_has "$dir/report.html" 'This figure needs gnuplot'

    local columns=workload,device,L,walkers,variant,status,ns_per_flip,ci_low,ci_high,options
    assert_has "$dir/best.csv" "$columns,weights,histogram,work_group,lanes,rounds,"
    assert_has "$dir/measurements.csv" "$columns,weights,histogram,work_group,lanes,rounds,"
    assert_equal 4 "$(wc -l <"$dir/best.csv")"
    assert_equal 0.25 "$(cell "$dir/best.csv" ns_per_flip)" # the final, not the luckier search
    assert_equal random "$(cell "$dir/best.csv" floor)"
    assert_equal 0.125 "$(cell "$dir/best.csv" floor_ns)"
    assert_equal 2.5 "$(cell "$dir/best.csv" floor_ratio 2)"
    assert_equal '-cl-std=CL1.2 -DL=8 -DWORK_GROUP=64 -DLANES=16' "$(cell "$dir/best.csv" options)"

    assert_lacks "$dir/measurements.csv" toy-floor
    assert_equal "$(grep -c '"type":"candidate"' "$dir/journal.jsonl")" \
        "$(cat "$dir/measurements.csv" "$dir/floor-measurements.csv" | grep -c ^toy)"
    assert_has "$dir/measurements.csv" ',wrong,,,,'
    assert_has "$dir/tables/failures.csv" 'crashed,SIGSEGV,Device (Toy),3,'
    assert_has "$dir/tables/summary.tex" '\toprule'
    assert_has "$dir/tables/summary.md" '| Device (Toy) | 8 | 4096 | 0.250 |'
}

a_wrong_variant_never_wins() {
    local dir=$tmp/forged
    journal "$dir" sizes=8
    sed -i '/"phase":"final","variant":"local-private-64-16"/s/"status":"ok"/"status":"wrong"/' \
        "$dir/journal.jsonl"
    run 0 tables_only "$dir"
    assert_equal no_winner "$(cell "$dir/best.csv" status)"
    assert_equal '' "$(cell "$dir/best.csv" ns_per_flip)"
}

settings_and_units() {
    journal "$tmp/rounds" rounds='10 7' sizes='8 16' unit=update
    run 0 tables_only "$tmp/rounds"
    assert_equal 0.175 "$(cell "$tmp/rounds/best.csv" ns_per_update 3)"
    assert_equal 7 "$(cell "$tmp/rounds/best.csv" rounds 3)"
    assert_matches "$tmp/rounds/figures/scaling.csv" '^2,8,0.175,.*,Device \(Toy\),rounds=7,'
}

several_workloads() {
    journal "$tmp/other" workload=other unit=update half_width=0.0005
    run 0 tables_only "$tmp/plain" "$tmp/other" --out "$tmp/both"
    assert_matches "$out" 'workload=other +8 +4096 +update +0.2500 +0.2499–0.2501 '
    assert_has "$tmp/both/figures/sweep.csv" ns_per_update
    assert_has "$tmp/both/figures/sweep-2.csv" ns_per_flip
    assert_equal 34 "$(wc -l <"$tmp/both/figures/sweep-2.csv")"

    run 0 tables_only "$tmp/rounds" "$tmp/other" --out "$tmp/both"
    assert_equal 4 "$(grep -c ',toy,' "$tmp/both/tables/settings.csv")"
    assert_lacks "$tmp/both/tables/settings.csv" other
}

below_the_floor() {
    local dir=$tmp/below
    journal "$dir" sizes=8
    sed -i 's/"name":"random","ns":0.125/"name":"random","ns":1,"skipped_by":"lanes=8"/' "$dir/journal.jsonl"
    run 0 tables_only "$dir"
    assert_has "$out" 'the floor is too high'
    sed -i 's/"lanes=8"/"lanes=16"/' "$dir/journal.jsonl"
    run 0 tables_only "$dir"
    assert_lacks "$out" 'too high'
}

walkers_that_follow_the_size() {
    journal "$tmp/sized" sizes='8 16'
    sed -i -E 's/"L":([0-9]+),"walkers":"auto"/"L":\1,"walkers":\1/' "$tmp/sized/journal.jsonl"
    run 0 tables_only "$tmp/sized"
    assert_matches "$tmp/sized/figures/scaling.csv" '^1,16,.*,winner,'
    run 0 tables_only "$tmp/sized" "$tmp/plain" --out "$tmp/swept"
    assert_has "$tmp/swept/tables/summary.csv" '"Device (Toy), walkers=auto",8,'
}

broken_off() {
    journal "$tmp/cut" stop_at=16
    printf '{"type":"candidate","id":' >>"$tmp/cut/journal.jsonl"
    run 0 tables_only "$tmp/cut"
    assert_has "$out" 'the run did not finish'
    assert_equal 'ok interrupted' "$(cell "$tmp/cut/best.csv" status) $(cell "$tmp/cut/best.csv" status 2)"

    journal "$tmp/resumed" stop_at=16 resume=1
    run 0 tables_only "$tmp/resumed"
    assert_lacks "$out" 'did not finish'
    assert_equal 3 "$(grep -c ',ok,' "$tmp/resumed/best.csv")"
    assert_lacks "$tmp/resumed/best.csv" interrupted

    local lines
    for lines in 1 3 4 6; do
        mkdir -p "$tmp/early"
        head -n $lines "$tmp/plain/journal.jsonl" >"$tmp/early/journal.jsonl"
        run 0 bench report "$tmp/early"
        assert_lacks "$err" 'could not draw'
    done
}

several_machines() {
    journal "$tmp/upgraded" driver=2.0
    journal "$tmp/again"
    run 0 tables_only "$tmp/plain" "$tmp/upgraded" "$tmp/again" "$tmp/plain/" --out "$tmp/all"
    assert_equal 10 "$(wc -l <"$tmp/all/best.csv")"
    assert_has "$out" 'Device (Toy) [2.0], L=8'
    assert_has "$out" 'Device (Toy) [1.0], plain, L=8'
    assert_has "$out" 'Device (Toy) [1.0], again, L=8'
    run 2 tables_only "$tmp/plain" "$tmp/upgraded" --out "$tmp/plain"
    assert_has "$err" 'holds a run of its own'
    assert_equal 4 "$(wc -l <"$tmp/plain/best.csv")"
}

bad_input() {
    run 2 bench report "$tmp/nowhere"
    assert_has "$err" "$tmp/nowhere"
    run 2 bench report "$tmp/plain" --columns 3
    run 1 bench report "$tmp/plain" --out "$tmp/before/inside"
    assert_has "$err" 'cannot write'
}

figures() {
    local dir=$tmp/seven name format
    journal "$dir" format=2 devices=7 sizes='8 16' name="$(printf 'A very long name %.0s' {1..9})"
    run 0 bench report "$dir"
    assert_lacks "$err" gnuplot
    for name in scaling floor walkers pairs sweep knobs search search-2; do
        for format in svg pdf png; do
            assert test -s "$dir/figures/$name.$format"
        done
    done
    assert_has "$dir/figures/scaling.svg" 'name  6 (Toy)'

    run 0 bench report "$tmp/plain" --columns 1
    assert_has "$tmp/plain/figures/pairs.svg" 'width="486"'
    sed -i 's/relative time/edited/' "$tmp/plain/figures/pairs.gp"
    (cd "$tmp/plain/figures" && gnuplot -e 'columns = 2' pairs.gp)
    assert_has "$tmp/plain/figures/pairs.svg" 'width="1008"'
    assert_has "$tmp/plain/figures/pairs.svg" edited

    # The work-groups leave no room for the many lanes.
    journal "$tmp/many" sizes=8
    awk '{ print } /"local-private-32-16"/ && !done++ { for (v = 17; v < 65; v++) {
        line = $0; sub(/"work_group":32,"lanes":16/, "\"work_group\":64,\"lanes\":" v, line); print line } }' \
        "$tmp/many/journal.jsonl" >"$tmp/lanes" && mv "$tmp/lanes" "$tmp/many/journal.jsonl"
    run 0 bench report "$tmp/many" --columns 1
    assert_lacks "$err" gnuplot
    assert_has "$tmp/many/figures/knobs.svg" '>work_group<'
    assert_lacks "$tmp/many/figures/knobs.svg" '>lanes<'
    assert_has "$tmp/many/figures/knobs-part2.svg" '>lanes<'
}

poor_gnuplots() {
    mkdir "$tmp/bin"
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nsed "s/GPVAL_TERMINALS/%s/" "$2" | %s\n' "'svg'" "$(command -v gnuplot)" \
        >"$tmp/bin/gnuplot"
    chmod +x "$tmp/bin/gnuplot"
    PATH=$tmp/bin:$PATH run 0 bench report "$tmp/plain"
    assert_has "$err" 'lacks the cairo terminals'
    assert test -s "$tmp/plain/figures/scaling.svg"
    assert test ! -e "$tmp/plain/figures/scaling.pdf" # not the last report's either

    printf '#!/bin/sh\necho out of order >&2\nexit 1\n' >"$tmp/bin/gnuplot"
    PATH=$tmp/bin:$PATH run 0 bench report "$tmp/plain"
    assert_has "$err" 'scaling.gp (out of order)'
}

winners_and_floors
a_wrong_variant_never_wins
settings_and_units
several_workloads
below_the_floor
walkers_that_follow_the_size
broken_off
several_machines
bad_input
need gnuplot
figures
poor_gnuplots
