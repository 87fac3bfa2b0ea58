# shellcheck shell=bash
# For tests that need programs from conda-forge. Source it after lib.sh.

# conda_prefix NAME PACKAGE...: install them from conda-forge, for this test only, and set $prefix.
# Without micromamba, the test ends as skipped.
# shellcheck disable=SC2154
conda_prefix() {
    need micromamba
    [[ $(uname -sm) == "Linux x86_64" ]] || skip "these packages are for Linux on x86-64"
    prefix=$tmp/$1
    run 0 micromamba create --quiet --yes --prefix "$prefix" --override-channels \
        --channel conda-forge "${@:2}"
}
