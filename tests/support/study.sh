# shellcheck shell=bash
# For tests of studies. Source it in place of lib.sh.
source tests/support/ranks.sh

# small_study: writes $config, a canonical study of two sizes, and fills the array `study` with the
# command that runs it on one variant.
small_study() {
    config=$tmp/small.yaml
    cat >"$config" <<-EOF
	workload: ising2d
	problem: {L: [6, 4], walkers: 16, measure_every: 2}
	simulation: {betas: [0.3, 0.4], measurements: 400}
	by_size:
	  6: {simulation: {betas: [0.35, 0.4]}}
	EOF
    choose ising2d pinned
    # shellcheck disable=SC2034
    study=("$MUCA_BENCH" simulate "$config" --device cpu "${sets[@]}")
}

# results FOLDER: the checksums of its CSV and NumPy files at any depth, less the table of timings.
results() {
    (cd "$1" && find . \( -name '*.csv' -o -name '*.npy' \) ! -path '*/tables/summary.csv' \
        -exec sha256sum {} + | sort -k 2 | grep .) || fail "$1 has no results"
}

# same_results FOLDER FOLDER
same_results() {
    diff <(results "$1") <(results "$2") || fail "$2 differs from $1"
}

# stamps FOLDER...: what shows that a file there has been written.
stamps() {
    find "$@" -type f -exec stat -c '%n %i %y' {} + | sort | grep .
}
