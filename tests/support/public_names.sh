# shellcheck shell=bash
# The names that users' scripts, configs and programs rely on. Source it in place of lib.sh.
# Each function prints a line for each name, which starts with its kind.
# shellcheck disable=SC2016 # the backquotes are Markdown's
source tests/support/variants.sh
need jq
need_shim

commands_and_flags() {
    local command
    for command in $("$MUCA_BENCH" --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p'); do
        "$MUCA_BENCH" "$command" --help | sed -nE '/^  -/{s/^ +//; s/(=|  ).*//; s/, /\n/; p}' |
            sed "s/^/flag $command /"
    done
}

# tests/docs/test_config_page.c compares these tables with the parser.
config_keys() {
    awk -F'`' '
        /^<!-- make docs: / { split($0, word, " "); section = word[4]; workload = "" }
        /^<!-- end / { section = "" }
        section && /^`/ { workload = " " $2 }
        section && /^\| `/ { print "key " section workload " " $2 }' docs/config.md docs/own-kernel.md
}

knobs_and_their_words() {
    local file
    for file in variants/*.yaml; do
        sed -nE '/^knobs:/,/^$/s/^  ([a-z_]+): \[([^]]+).*/\1 \2/p' "$file" | tr -d , |
            awk -v workload="$(basename "$file" .yaml)" '{
                print "knob", workload, $1
                for (i = 2; i <= NF; i++) if ($i ~ /^[a-z]/) print "knob", workload, $1, $i
            }'
    done
}

# columns_in LABEL FOLDER: of the CSV files there, less the figures' data.
columns_in() {
    local table
    find "$2" -name '*.csv' ! -path '*/figures/*' | while read -r table; do
        head -n 1 "$table" | tr , '\n' | sed "s/^/column $1 ${table##*/} /"
    done
}

simulation_columns_and_options() {
    local config workload
    for config in tests/data/formats/simulation-1/*/config.yaml; do
        workload=$(sed -n 's/^workload: //p' "$config")
        choose "$workload" pinned
        : >"$SHIM_LOG"
        # The lengths are too short for some models, whose rows then stay empty.
        on_shim cpu "$MUCA_BENCH" simulate "$config" "${sets[@]}" --no-figures \
            --out "$tmp/$workload" >"$out" 2>"$err" || assert test -s "$tmp/$workload/thermo.csv"
        columns_in "$workload" "$tmp/$workload"
        grep -oE -e ' -D\w+' "$SHIM_LOG" | sed "s/^/option $workload/"
    done
}

# Two seeds of one size and one of another give every file, and the column `family`.
study_columns() {
    run 0 env PATH=/nonexistent "$MUCA_BENCH" report tests/data/formats/seeds-1/ladder/{1,2,L6} --out "$tmp/study"
    columns_in study "$tmp/study"
}

tuning_columns() {
    local kept
    for kept in tuning-2 tuning-1-ranking; do
        mkdir "$tmp/$kept"
        gunzip <"tests/data/formats/$kept/journal.jsonl.gz" >"$tmp/$kept/journal.jsonl"
        PATH=/nonexistent run 0 "$MUCA_BENCH" report "$tmp/$kept"
        columns_in "$kept" "$tmp/$kept"
    done
    PATH=/nonexistent run 0 "$MUCA_BENCH" compare "$tmp/tuning-2" "$tmp/tuning-2" --out "$tmp/compared"
    columns_in compare "$tmp/compared"
    "$MUCA_BENCH" best "$tmp/tuning-2" --format json 2>"$err" | jq -r '"member best " + (.best[0] | keys[])'
    "$MUCA_BENCH" devices --json | jq -r '"member devices " + (.devices[0] | keys[])'
}

# Whole declarations, so that a type or the order of parameters counts too.
library_declarations() {
    grep -v '^#' library/muca-bench.h | sed '/^extern "C" {$/d; /^}$/d' | "${CC:-cc}" -E -P - |
        tr -s ' \n' ' ' | tr ';' '\n' | sed -E 's/^ //; /^$/d; s/^/declaration /'
}

library_kernel_helpers() {
    grep -oE '\bmuca_\w+' library/muca-bench.cl | sed 's/^/helper /'
}

public_names() {
    {
        commands_and_flags
        config_keys
        knobs_and_their_words
        simulation_columns_and_options
        study_columns
        tuning_columns
        library_declarations
        library_kernel_helpers
    } | LC_ALL=C sort -u
}
