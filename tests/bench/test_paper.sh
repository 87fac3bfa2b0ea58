#!/usr/bin/env bash
# The tables of ratios, and LaTeX that fits an A4 page whatever the run.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/folders.sh
source tests/support/latex.sh
need jq

ratios() {
    local dir=$tmp/paired
    journal "$dir" format=2
    run 0 without_gnuplot bench report "$dir"
    assert_has "$dir/tables/pairs.md" '| Device (Toy) | image2d | local | 15.0 (14.9–15.1) |'
    assert_has "$dir/tables/pairs.md" '| Device (Toy) | local | private | 1 |'
    assert_has "$dir/tables/pairs.md" '| ns/flip at ratio 1 |  | 1.50 |'
    assert_has "$dir/tables/sweep.md" '| device | work\_group | L=16 | L=32 |'
    assert_has "$dir/tables/sweep.md" '| 128 | 1.02 (0.82–1.22) | 1.02 (0.82–1.22) |'
    assert_has "$dir/tables/sweep.csv" 'Device (Toy),16,16,1.08,1.0746,1.0854,0,0,0,0.3375,flip,4096,'
    assert_has "$dir/tables/pairs.tex" '15.0 (14.9\textendash{}15.1)'
    assert_has "$dir/report.tex" '15.0 (14.9\textendash{}15.1)'
    assert_has "$dir/report.html" '15.0 (14.9–15.1)'
    assert_has "$dir/report.html" 'not measured for Device (Toy), L=8; Device (Toy), L=16.'
    assert_lacks "$dir/tables/sweep.md" screened
    assert_has "$dir/report.html" '>Candidates</h2>'
    assert_lacks "$dir/report.tex" '{Candidates}'

    # Format 1 only screened its experiments.
    dir=$tmp/screened
    journal "$dir" sizes=8
    run 0 without_gnuplot bench report "$dir"
    assert_has "$dir/tables/pairs.md" '| global | global | 3.0 (screened) |'
    assert_lacks "$dir/tables/pairs.md" '–'
    assert_equal '  1' "$(columns "$dir/tables/pairs.csv" ratio_low ratio_high screening | sort -u)"
    assert_has "$dir/report.html" 'rests on a screening time'
}

# As in a suite: each workload is a method without a goal, and they count in two units.
many_workloads() {
    local dir=$tmp/suite
    journal "$tmp/base" format=2 sizes="$(seq -s ' ' 8 19)" devices=2
    mkdir "$dir"
    jq -c 'if .type == "job" and (.floor_of | not) then ([.problem.L - 8, 10] | min) as $n |
        .workload = "model\($n)" | .method = {name: .workload} | .unit = ["flip", "update"][$n % 2]
        else . end' "$tmp/base/journal.jsonl" >"$dir/journal.jsonl"
    run 0 without_gnuplot bench report "$dir"
    assert_equal 'floor.csv scaling.csv' "$(basename -a "$dir"/figures/*.csv | xargs)"
    assert_equal '18 19' "$(columns "$dir/figures/scaling.csv" L | sort -u | xargs)"
    assert_equal 12 "$(columns "$dir/figures/floor.csv" row | sort -u | wc -l)"
    assert_has "$dir/report.html" '. For model3, L = 11;'
    assert_lacks "$dir/report.html" '<h3>model3 on '
    run 0 without_gnuplot bench report "$dir" --set workload=model3 --out "$tmp/one"
    assert_has "$tmp/one/figures/sweep.csv" ns_per_update
    run 0 without_gnuplot bench report "$dir" -L 8,9,10 --out "$tmp/three"
    assert_equal 'ns_per_flip ns_per_update ns_per_flip' \
        "$(head -qn 1 "$tmp"/three/figures/scaling{,-2,-3}.csv | cut -d, -f3 | xargs)"
}

# TeX gets every character of the program's own captions, and no exponent comes down to the line.
own_symbols() {
    local symbols
    symbols=$(grep -rhoP --include='*.[ch]' '"[^"]*"' bench engine kernels physics |
        LC_ALL=C.UTF-8 grep -oP '[^\x00-\x7f]' | LC_ALL=C sort -u | tr -d '\n')
    journal "$tmp/symbols" format=2 sizes=8 name="$symbols 10⁻⁹ x₂"
    run 0 without_gnuplot bench report "$tmp/symbols"
    assert_has "$tmp/symbols/report.tex" '\Upsilon'
    assert_lacks "$tmp/symbols/report.tex" 'U+'
    # shellcheck disable=SC2016
    assert_has "$tmp/symbols/report.tex" '10\textsuperscript{$-$}\textsuperscript{9}'
    assert_has "$tmp/symbols/report.tex" 'x\textsubscript{2}'
}

# Many devices and knobs, with names and reasons that are long, or that TeX's fonts lack.
unruly_run() {
    local dir=$tmp/unruly name
    # shellcheck disable=SC2016
    name='Ядро 核 β é ł ™ -- ®⁴₂ $x_{1}^% #&~\\ '$(printf 'W%.0s' {1..70})
    journal "$tmp/base" format=2 devices=5 sizes='8 16' rounds='7 10' idle_knobs=12 name="$name" \
        config="$name" driver="$name" unit="$name" warning="$name"
    mkdir "$dir"
    jq -c 'if .status == "crashed" and .job == 1 then .reason = "log: " + "Mm error_1; " * 500 | .reproduce = "x" * 900 else . end' \
        "$tmp/base/journal.jsonl" | sed 's/"histogram"/"гистограмма_with_a_very_long_name"/g' >"$dir/journal.jsonl"
    run 0 without_gnuplot bench report "$dir"
    assert_has "$dir/tables/failures.tex" 'Mm error\_1; Mm'
    assert_has "$dir/tables/summary.tex" "{[}U+6838{]} \$\\beta\$ \\'{e} \\l{} TM -{}-"
    typeset_report "$dir"
    cd "$dir"
    typeset_parts "$dir" 12pt tables/{summary,settings,failures,pairs,devices,held-fixed}.tex
    typeset_parts "$dir" 10pt sections/*.tex
    cd "$OLDPWD"
}

recorded_runs() {
    local kept=tests/data/formats dir=$tmp/recorded name
    for name in ranking own-kernel; do
        zcat "$kept/tuning-1-$name/journal.jsonl.gz" >"$tmp/$name.jsonl"
    done
    run 0 without_gnuplot bench report results/reference-{h100,pocl} "$tmp"/{ranking,own-kernel}.jsonl \
        --out "$dir"
    assert_has "$dir/tables/floors.tex" '0.0002460\textendash{}0.0002461' # no number is broken
    typeset_report "$dir"
    cd "$dir"
    typeset_parts "$dir" 11pt tables/*.tex
    cd "$OLDPWD"

    # The ways in which a paper may hold a table.
    printf '%s\n' '\documentclass[a4paper]{article}\usepackage{booktabs,graphicx}\begin{document}' \
        '\begin{table}\centering\input{tables/summary}\caption{A}\end{table}' \
        '\noindent\resizebox{\linewidth}{!}{\input{tables/summary}}\end{document}' >"$dir/paper.tex"
    typeset_file "$dir" paper.tex

    run 0 without_gnuplot bench report "$kept/simulation-1/muca-potts2d" --out "$tmp/simulation"
    typeset_report "$tmp/simulation"
    typeset_parts "$tmp/simulation" 10pt tables/{summary,thermo}.tex
}

# Runs of the first release, with two models and an overlay.
study() {
    local kept=tests/data/formats/simulation-1 dir=$tmp/study
    # shellcheck disable=SC2016
    run 0 without_gnuplot bench report '$x_{1}^% #&'="$kept/ising2d" "$kept"/{swendsen-wang,xy-hmc} --out "$dir"
    # shellcheck disable=SC2016
    assert_has "$dir/tables/differences.tex" '0.3 & $-$0.023(19)\phantom{0}'
    typeset_report "$dir"
    typeset_parts "$dir" 12pt tables/differences.tex
}

# Four panels of knobs are higher than a page, and go on it two at a time.
figures() {
    local dir=$tmp/four
    journal "$dir" format=2 devices=4 sizes='8 16 32 64'
    run 0 bench report "$dir"
    typeset_report "$dir"
    assert_has "$log" figures/scaling.pdf
    assert_equal 2 "$(grep -c figures/knobs.pdf "$dir/report.tex")"
    typeset_parts "$dir" 12pt sections/{knobs,scaling}.tex
}

ratios
many_workloads
own_symbols
need pdflatex
unruly_run
recorded_runs
study
need gnuplot
figures
