# shellcheck shell=bash
# shellcheck disable=SC2154  # lib.sh sets $tmp
# Typesets what the reports write. Source it after lib.sh. The log is left in $log.

# typeset_file FOLDER FILE: nothing may run off the page, be missing, or need a bitmap font.
typeset_file() {
    log=$tmp/typeset.log
    run 0 env -C "$1" max_print_line=10000 pdflatex -no-shell-escape -halt-on-error \
        -interaction=nonstopmode -jobname typeset -output-directory "$tmp" "$2"
    assert_equal '' "$(grep -aE 'Overfull|Missing character|Float too large|multiply|[0-9]pk>' "$log" || true)"
    rm "$tmp/typeset.aux"
}

# typeset_report FOLDER: its report.tex, in which every table and figure must have a caption.
typeset_report() {
    typeset_file "$1" report.tex
    assert_equal "$(grep -cE '^\\begin\{(table|figure)\}' "$1/report.tex")" \
        "$(grep -cE '\\caption(\[\])?\{[^}]' "$1/report.tex")"
}

# typeset_parts FOLDER SIZE FILE...: those of its files in an A4 article, with the packages that
# the first one names.
typeset_parts() {
    {
        printf '\\documentclass[a4paper,%s]{article}\n' "$2"
        head -n 1 "$1/$3" | grep -o '\\usepackage{[a-z,]*}'
        [[ $3 != sections/* ]] || printf '\\graphicspath{{%s/}}\n' "$1"
        printf '%s\n' '\begin{document}'
        printf '\\input{%s}\n\n' "${@:3}" | sed "s|{|{$1/|"
        printf '%s\n' '\end{document}'
    } >"$tmp/paper.tex"
    typeset_file "$tmp" paper.tex
}
