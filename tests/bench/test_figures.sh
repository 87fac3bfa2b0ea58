#!/usr/bin/env bash
# Every figure is a controlled experiment, agrees with the table, and can be read.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/browser.sh

# made NAME [KEY=VALUE...]: a made-up run and its report, without images, in $dir.
made() {
    dir=$tmp/$1
    journal "$dir" "${@:2}"
    remade
}

remade() {
    PATH=/nonexistent run 0 bench report "$dir"
}

# points FIGURE PROGRAM: run an awk program over the rows of a figure's data in $dir.
points() {
    awk -F, 'NR == 1 { next }
        { series = $1; x = $2; y = $3; low = $4; high = $5; screening = $6; winner = $7; ns = $8
          L = $9; walkers = $10; count = split($0, quoted, "\""); knobs = quoted[count - 1] }
        '"$2"'
        END { exit NR < 2 }' "$dir/figures/$1.csv" || fail "the figure $1 has no points"
}

# controlled FIGURE NAME...: only these differ within a series, and the notes name all the rest.
controlled() {
    local held
    points "$1" '{
        count = split(knobs ", walkers=" walkers, all, ", ")
        for (i = 1; i <= count; i++) {
            split(all[i], parts, "=")
            if (!index(" '"${*:2}"' ", " " parts[1] " ")) print series, parts[1], all[i]
        } }' | sort -u >"$tmp/held"
    assert test -s "$tmp/held"
    assert_equal '' "$(cut -d' ' -f1,2 "$tmp/held" | uniq -d)"
    while read -r held; do
        assert_matches "$dir/figures/$1.gp" "^notes.* ${held}[,;.]"
    done < <(cut -d' ' -f3 "$tmp/held" | sort -u)
}

# The rules that hold for any run of one device with these two knobs as its pair.
# shellcheck disable=SC2016
rules_hold() {
    controlled pairs weights histogram
    controlled sweep work_group
    controlled walkers walkers
    # Each point of `knobs` is one knob away from its series' winner.
    assert_equal 1 "$(points knobs '{ all[NR] = knobs; of[NR] = series; if (winner) own[series] = knobs }
        END { for (n in all) {
                  split(own[of[n]], a, ", "); changed = 0
                  for (i = split(all[n], b, ", "); i > 0; i--) changed += a[i] != b[i]
                  if (changed > most) most = changed }
              print most }')"

    local figure table
    table=$(awk -F, 'NR > 1 { print $3, $7 }' "$dir/best.csv")
    for figure in scaling floor walkers pairs sweep knobs search; do
        # A winner's point has the table's time, and its knobs have no other outside the search.
        assert_equal '' "$(points $figure 'winner { print L, ns }' | grep -vxF "$table" || true)"
        [[ $figure == search ]] || assert_equal '' "$(points $figure '{ key = L " " walkers " " knobs }
            knobs && key in seen && seen[key] != ns { print } { seen[key] = ns }')"
        assert_equal '' "$(points $figure 'screening != (low == "" && high == "")')"
    done
    for figure in scaling walkers sweep search; do
        assert_equal '' "$(points $figure 'winner && y != ns')"
    done
    for figure in scaling floor search; do
        assert_equal "$table" "$(points $figure 'winner { print L, ns }')"
    done
    assert_equal '' "$(points walkers 'winner { has[series] = 1 } { all[series] = 1 }
        END { for (s in all) if (!has[s]) print s }')"
}

paired_experiments() {
    made paired format=2
    rules_hold
    local figure
    for figure in knobs pairs sweep walkers; do
        assert_equal '' "$(points $figure screening)"
    done
    # The interval of a ratio is the paired one, which is half as wide as those of the times.
    assert_equal '1.07 1.06465 1.07535' "$(points knobs 'knobs ~ /constant/ { print y, low, high }')"
    assert_equal '39.8 40.2' "$(cell "$dir/best.csv" speedup_low) $(cell "$dir/best.csv" speedup_high)"
    assert_equal 2.01005 "$(cell "$dir/best.csv" floor_ratio_high)"
    assert_equal 0.225 "$(cell "$dir/best.csv" event_sum_ns)"
    # Finals that were broken off, around another anchor, count for nothing.
    assert_equal '' "$(points knobs 'y < 1')"
    assert_equal '64 256 1024 4096' "$(points walkers 'L == 32 { print x }' | xargs)"

    assert_equal 12 "$(points pairs 'knobs ~ /lanes=4/' | wc -l)"
    assert_has "$dir/figures/pairs.gp" 'L=32: 1 stands for 1.50 ns/flip; the winner, with other knobs, takes 0.375'
    assert_has "$dir/figures/pairs.gp" 'Not measured at L=8 and L=16.'
    assert_has "$dir/tables/held-fixed.csv" '32,weights × histogram,"work_group=64, lanes=4, walkers=4096"'
}

a_panel_per_device() {
    made two format=2 devices=2
    assert_has "$dir/figures/knobs.gp" "headings[1] = 'Device 0 (Toy), 2 cores'"
    assert_has "$dir/figures/knobs.gp" "headings[2] = 'Device 1 (Toy), 2 compute units'"
    assert_equal 7 "$(grep -c 'Run on 2 cores of Device 0 (Toy) and 2 compute units of Device 1' "$dir/report.html")"
    controlled pairs weights histogram
    assert_equal '1 0.225' "$(points pairs 'winner { print y, ns }')"
}

little_coverage() {
    made little format=2 coverage=sweep
    assert test ! -e "$dir/figures/pairs.csv"
    assert_has "$dir/report.html" 'Nothing was measured for these figures: pairs.'
    assert_has "$dir/figures/knobs.gp" 'Not measured alone: weights, histogram and lanes.'
    assert_equal '' "$(points knobs 'knobs !~ /weights=local, histogram=private, .*lanes=16/')"
}

a_rival_wins() {
    made upset format=2 sizes=8 upset=1
    assert_equal 0.2 "$(cell "$dir/best.csv" ns_per_flip)"
    assert_equal '0.8 0.2' "$(points knobs 'winner { print y, ns }')"
    assert_equal '32 0.2' "$(points sweep 'winner { print x, y }')"
    local figure
    for figure in knobs sweep walkers; do
        assert_has "$dir/figures/$figure.gp" 'this lost the finals to work_group=32, which takes 0.200'
        assert_has "$dir/figures/$figure.gp" 'ringed = 1'
    done
}

journals_of_format_1() {
    made old
    rules_hold
    assert_equal 30 "$(points pairs screening | wc -l)" # without the pair that needed other lanes
    assert_equal 0.25 "$(cell "$dir/best.csv" event_sum_ns)"
    assert_equal '' "$(cell "$dir/measurements.csv" ci_low)"

    # A slow machine swept only the baseline, and its search met another layout by chance.
    sed -i 's/"phase":"sweep"/"phase":"search"/; s/"phase":"baseline"/"phase":"sweep"/
        /"local-private-128-16"/d' "$dir/journal.jsonl"
    remade
    assert_equal 'lanes=16' "$(points sweep '{ sub(/.* /, "", knobs); print knobs }' | sort -u)"

    dir=$tmp/h100
    mkdir "$dir"
    cp results/reference-h100/journal.jsonl "$dir"
    remade
    rules_hold
}

clocks_and_units() {
    made host format=2 clock=host sizes=8
    local file
    for file in "$dir"/figures/*.csv "$dir"/tables/{summary,floors,candidates}.csv; do
        assert_has "$file" 'Device (Toy), wall clock'
    done
    assert_lacks "$tmp/paired/report.html" 'wall clock'

    journal "$tmp/updates" format=2 unit=update sizes=8 rounds=7
    dir=$tmp/mixed
    PATH=/nonexistent run 0 bench report "$tmp/paired" "$tmp/updates" --out "$dir"
    assert_equal 'ns_per_flip 9' "$(head -n 1 "$dir/figures/scaling.csv" | cut -d, -f3) $(points scaling 1 | wc -l)"
    assert_equal 'ns_per_update 3' "$(head -n 1 "$dir/figures/scaling-2.csv" | cut -d, -f3) $(points scaling-2 1 | wc -l)"
    assert_equal 'update,' "$(cell "$dir/tables/settings.csv" unit 4),$(cell "$dir/tables/settings.csv" 'relative speed' 4)"
}

# tic FILE LABEL: the place of a tic along x, in pixels.
tic() {
    grep -B1 -F ">$2</t" "$1" | sed -n 's/.*translate(\([0-9.]*\),.*"middle".*/\1/p'
}

a_few_per_cent_show() {
    run 0 bench report "$tmp/h100"
    local svg=$tmp/h100/figures/pairs.svg
    assert_true "$(tic "$svg" 1.1) - $(tic "$svg" 1) > 0.15 * ($(tic "$svg" 100) - $(tic "$svg" 1))"
    assert_true "$(tic "$svg" 100) > $(tic "$svg" 1)"
}

# gnuplot 5.2 draws tics that lie below a logarithmic axis, so the scripts must ask for none.
no_tic_is_off_its_axis() {
    local figure
    for figure in scaling floor walkers sweep search; do
        run 0 env -C "$tmp/h100/figures" gnuplot --default-settings $figure.gp -e "save set '-'"
        assert_equal "$figure:" "$figure:$(awk '
            /^set ytics .*\(/ { gsub(/^[^(]*\(|"[^"]*"|\)/, ""); count = split($0, tics, ",") }
            /^set yrange/ { low = $4; high = $6 }
            END { if (count < 2) printf " no tics"
                  for (i = 1; i <= count; i++)
                      if (tics[i] + 0 < low || tics[i] + 0 > high) printf " %g", tics[i] }' "$out")"
    done
}

# For each curve of the folder's figures: "exact" or "simulated", then "black" or "colour", and
# "dashed" or "solid".
line_styles() {
    awk '/<g id="gnuplot_plot_/ { curve = /<title>exact</ ? "exact" : "simulated" }
        /^\t<\/g>$/ && last !~ /<\/text>$/ { curve = "" } { last = $0 }
        curve && /<path stroke=.rgb/ {
            print curve, (/rgb\( *0, *0, *0\)/ ? "black" : "colour"), (/dasharray/ ? "dashed" : "solid") }' \
        "$1"/figures/*.svg | sort -u | paste -sd ,
}

exact_and_simulated() {
    dir=$tmp/simulation
    mkdir "$dir"
    cp tests/data/formats/simulation-1/muca-ising2d/{simulation.json,dos.csv,thermo.csv} "$dir"
    cp "$dir/dos.csv" "$dir/exact_dos.csv" # thermo.csv has no exact values beside it
    printf '%s\n' beta,E,p,error {0.3,0.4,0.5},{-8,0,8},0.3,0.01 >"$dir/distributions.csv"
    printf '%s\n' iteration,E,count {0,1},{-8,0,8},5 >"$dir/histograms.csv"
    run 0 bench report "$dir"
    assert_lacks "$err" "gnuplot "
    assert_equal 'exact black dashed,simulated colour solid' "$(line_styles "$dir")"
}

# The powers of ten that label a figure's tics, first along y.
powers() {
    sed -nE 's|.*> *10</tspan><tspan[^>]*>(-?[0-9]+)<.*|\1|p' "$dir/figures/$1.svg" | xargs
}

logarithmic_axes_span_whole_decades() {
    printf '%s\n' iteration,updates,deviation,kullback_leibler 0,100,0, >"$dir/convergence.csv"
    run 0 bench report "$dir"
    assert_equal '0 1' "$(powers histograms)"
    assert_equal '0 1 2 3' "$(powers convergence)"
    dir=$tmp/wang-landau
    mkdir "$dir"
    cp tests/data/formats/simulation-1/wang-landau/simulation.json "$dir"
    printf '%s\n' updates,error,deviation 10,0.1,0.2 100,0.03,0.02 >"$dir/accuracy.csv"
    printf '%s\n' updates,ln_f 20,1 70,2e-12 >"$dir/schedule.csv"
    run 0 bench report "$dir"
    assert_lacks "$err" "gnuplot "
    assert_equal '-2 -1 0 1 2' "$(powers accuracy)"
    assert_equal '-12 -10 -8 -6 -4 -2 0 1 2' "$(powers schedule)"
}

no_label_is_clipped() {
    run 0 bench report "$tmp/two"
    run 0 bench report "$tmp/h100" --columns 1 --out "$tmp/narrow"
    local svg
    for svg in "$tmp"/{h100,narrow,two,simulation,wang-landau}/figures/*.svg; do
        echo "<div id='${svg#"$tmp/"}'>$(tail -n +2 "$svg")</div>"
    done >"$tmp/labels.html"
    echo "<script>$(<tests/support/labels.js)</script>" >>"$tmp/labels.html"
    sed -i '1i <meta charset="utf-8">' "$tmp/labels.html"
    browse "$tmp/labels.html"
    assert_matches "$out" 'labels: [0-9]{3,}; faults: \[\]'
}

paired_experiments
a_panel_per_device
little_coverage
a_rival_wins
journals_of_format_1
clocks_and_units
need gnuplot
a_few_per_cent_show
no_tic_is_off_its_axis
exact_and_simulated
logarithmic_axes_span_whole_decades
no_label_is_clipped
