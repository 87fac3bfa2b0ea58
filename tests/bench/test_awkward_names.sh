#!/usr/bin/env bash
# Awkward names of devices and configs stay text in every output, and the page works offline.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/browser.sh
source tests/support/latex.sh
need jq gnuplot

dir=$tmp/run
# shellcheck disable=SC2016
name='=a,"b"'\''`>X`$(>X)<script>_%s&#x;|\*/??/@name'$'\n\e'"'é"
quoted=$(jq -n --arg name "$name" '$name')
quoted=${quoted:1:-1}
journal "$dir" sizes='8 16 128' name="$quoted" config="$quoted" driver="$quoted" \
    warning="$quoted" notice="$quoted" unit="$quoted"
run 0 bench report "$dir"
assert_lacks "$err" gnuplot
assert_lacks "$out" $'\e'
assert_equal '' "$(find "$tmp" . -maxdepth 3 -name X)"

# shellcheck disable=SC2016
in_files() {
    assert_has "$dir/best.csv" 'toy,"'\''=a,""b""'\''`>X`$(>X)<script>_%s&#x;|\*/??/@name  '\''é (Toy)",8,'
    assert_equal 4 "$(wc -l <"$dir/best.csv")"
    assert_has "$dir/tables/summary.md" '\`&gt;X\`\$(&gt;X)&lt;script&gt;\_%s&amp;#x;\|\\\*/'
    assert_has "$dir/tables/summary.tex" '\textless{}script\textgreater{}\_\%s\&\#x;\textbar{}\textbackslash{}'
    local figure
    for figure in scaling floor walkers pairs sweep knobs search; do
        assert_has "$dir/figures/$figure.svg" '`>X`$(>X)&lt;script>_%s&amp; #x;|\*/??/@name'
    done
    assert_equal 1 "$(grep -c '<script>' "$dir/report.html")" # its own
}

in_latex() {
    have pdflatex || { skip_part "pdflatex is not installed" && return; }
    typeset_report "$dir"
    typeset_parts "$dir" 10pt tables/summary.tex tables/failures.tex
}

in_commands() {
    run 0 bench best "$dir" --format json --device "$name (Toy)"
    assert_equal "$name (Toy)" "$(jq -r '.best[0].device' "$out")"
    assert_lacks "$err" $'\e'
    run 0 bench export "$dir"
    assert_equal "$name" "$(jq -r '.metadata.problems[0].driver' "$out")"
    run 0 bench export "$dir" --format space --out "$tmp/spaces"
    assert_has "$out" "$tmp/spaces/a-b-x-x-script-s-x-name-toy-L8.csv"
    run 0 bench compare "$dir" "$dir"
    assert_lacks "$out" $'\e'

    # Options are meant for $(…), so a journal cannot slip anything else into them.
    sed 's/-DLANES/;* -DLANES/' "$dir/journal.jsonl" >"$tmp/forged.jsonl"
    run 2 bench best "$tmp/forged.jsonl" -L 8 --format options
    assert test ! -s "$out"
}

in_c() {
    run 0 bench best "$dir" --format header --out "$tmp"
    run 0 bench best "$dir" --format cl -L 8 --out "$tmp"
    cat >"$tmp/look.c" <<'END'
#include "best.h"
#include <stdio.h>
#define kernel
#include "best.cl"
#undef L
int main(int argc, char **argv)
{
    printf("%s %ld %d %d %d", muca_bench_best(argv[1], 16)->driver, muca_bench_nearest(argv[1], 128)->L,
           !muca_bench_nearest(argv[1], 50), !muca_bench_best("another", 16), WORK_GROUP);
    return argc != 2;
}
END
    run 0 "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror -o "$tmp/look" "$tmp/look.c"
    run 0 "$tmp/look" " $name  "
    assert_equal "$name 128 1 1 64" "$(<"$out")"
}

in_a_browser() {
    # Alone in a folder, and with no name resolving, the page must be whole.
    mkdir "$tmp/alone"
    {
        cat "$dir/report.html"
        echo "<script>$(<tests/support/probe.js)</script>"
    } >"$tmp/alone/page.html"
    browse "$tmp/alone/page.html"
    local seen
    seen=$(sed -n 's/.*data-seen="\([^"]*\)".*/\1/p' "$out" | base64 -d)
    assert_equal '{"first":"Recommendation","images":7,"broken":0,"outside":0,"scripts":2,"up":"8 16 128","down":"128 16 8","emptyLast":true}' \
        "$(jq -c 'del(.device)' <<<"$seen")"
    assert_equal "${name/$'\e'/ } (Toy)" "$(jq -r .device <<<"$seen")"
}

in_files
in_latex
in_commands
in_c
in_a_browser
