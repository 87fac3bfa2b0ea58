# shellcheck shell=bash
# Made-up tuning runs, for the tests of the commands that read results. Source it after lib.sh.

# journal FOLDER [KEY=VALUE...]: write one. Texts are given as they stand in JSON strings. Keys:
#   devices, sizes, rounds      how many devices, and the lists of L and of rounds
#   workload, name, driver, source_hash, config, started, unit, notice, warning
#   slow, half_width, drift     factor on all times; half-width of intervals; change on re-timing
#   extra, idle_knobs           more candidates per job, and more knobs
#   format, clock               of the journal, 1 or 2; and `events` or `host`
#   coverage, upset             in format 2: `sweep` alone; with upset=1, a rival beats the anchor
#   stop_at, resume             break off at this L; with resume=1, begin it again and continue
journal() {
    mkdir -p "$1"
    env -i PATH="$PATH" "${@:2}" awk -f tests/support/journal.awk >"$1/journal.jsonl"
}

# cell FILE COLUMN [ROW]: from a CSV file without quoted fields. Rows count from 1.
cell() {
    columns "$1" "$2" | awk -v row="${3:-1}" 'NR == row { print } END { exit NR < row }' ||
        fail "$1 has no row ${3:-1} with a column $2"
}

# bench ARGUMENT...: the program, on a machine without an OpenCL driver.
bench() {
    OCL_ICD_VENDORS=/nonexistent "$MUCA_BENCH" "$@"
}

# stats FOLDER L NS: write the lines of a cudamuca stats.dat that are read.
stats() {
    mkdir -p "$1"
    printf 'L = %s\nNUM_WORKERS = %s\nAverage time per spin flip: %s nsec\n' "$2" $((64 * $2)) "$3" \
        >"$1/stats.dat"
}
