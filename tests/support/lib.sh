# shellcheck shell=bash
# Sourced by every test script, from the repository root. Gives $MUCA_BENCH, $BUILD, an empty folder
# $tmp that is removed at the end, a private cache and store, and the functions below.
set -euo pipefail
# shellcheck source=tests/support/places.sh
source tests/support/places.sh

tmp=$(mktemp -d)
leftovers=("$tmp") # a test may add to them
support=$PWD/tests/support

# A check that fails in $(...), <(...) or a pipe ends only its subshell, so it leaves a mark.
finish() {
    local status=$?
    [[ ! -e $tmp/.failed ]] || status=1
    rm -rf "${leftovers[@]}"
    exit $status
}
trap finish EXIT
export XDG_CACHE_HOME=$tmp/.cache XDG_DATA_HOME=$tmp/.data
out=$tmp/.stdout err=$tmp/.stderr

# fail MESSAGE: end the test, with the calling lines and the output of the last `run`.
fail() {
    local frame=0
    : >"$tmp/.failed"
    echo "FAIL: $*"
    while caller $((frame++)); do :; done
    tail -n 40 "$out" "$err" 2>/dev/null || true
    exit 1
} >&2

# skip REASON: end the test as skipped.
skip() {
    skip_part "$@"
    exit 77
}

# skip_part REASON: say that some checks are left out, and continue.
skip_part() {
    echo "skipped: $*"
}

# have PROGRAM: whether it is installed.
have() {
    command -v "$1" >/dev/null
}

# need PROGRAM...: skip the test unless all are installed.
need() {
    local program
    for program; do
        have "$program" || skip "$program is not installed"
    done
}

# run STATUS COMMAND...: it must exit with STATUS. Its output is left in the files $out and $err.
run() {
    local expected=$1 status=0
    shift
    "$@" >"$out" 2>"$err" || status=$?
    ((status == expected)) || fail "exit status $status, expected $expected: $*"
}

# assert COMMAND...: it must succeed.
assert() {
    (($# > 0)) || fail "there is nothing to assert"
    "$@" || fail "$*"
}

# assert_equal EXPECTED GOT
assert_equal() {
    [[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# assert_has FILE TEXT, assert_lacks FILE TEXT, assert_matches FILE EXTENDED_REGEX
assert_has() {
    [[ -n $2 ]] || fail "any file has the empty text"
    grep -aqF -e "$2" "$1" || fail "$1 lacks '$2'"
}

assert_lacks() {
    [[ -r $1 && ! -d $1 ]] || fail "$1 is missing"
    ! grep -aqF -e "$2" "$1" || fail "$1 has '$2'"
}

assert_matches() {
    [[ -n $2 ]] || fail "any file matches the empty pattern"
    grep -aqE -e "$2" "$1" || fail "$1 does not match '$2'"
}

# assert_says TEXT: the output of the last `run` has it, wherever its lines were broken.
assert_says() {
    [[ -n $1 && $(paste -sd ' ' "$out") == *"$1"* ]] || fail "the output lacks '$1'"
}

# assert_true EXPRESSION: a comparison of real numbers, such as "$ratio >= 20". It fails if any
# part is not a finite number. Put spaces around operators, so that an empty value shows.
assert_true() {
    LC_ALL=C awk -f "$support/truth.awk" -- "$1" || fail "not true: $1"
}

# columns FILE NAME...: those columns of a CSV file without quotes, less the heading, with spaces
# between them. It fails if a column is missing or there are no rows. Cells may be empty.
columns() {
    local IFS=,
    awk -F, -v names="${*:2}" '
        NR == 1 {
            count = split(names, name)
            for (i = 1; i <= NF; i++) at[$i] = i
            for (i = 1; i <= count; i++) if (!(name[i] in at)) exit
            next
        }
        { for (i = 1; i <= count; i++) printf "%s%s", $at[name[i]], i < count ? " " : "\n" }
        END { exit NR < 2 }' "$1" || fail "$1 has no rows with the columns ${*:2}"
}

# numbers FILE NAME...: the same, but every cell must be a finite number. Feed awk and read from it.
numbers() {
    local rows number='-?[0-9.]+(e[-+]?[0-9]+)?'
    rows=$(columns "$@" && echo .) || exit
    ! printf %s "${rows%.}" | grep -vxE -e "$number( $number){$(($# - 2))}" >&2 ||
        fail "$1 lacks a number in the columns ${*:2}"
    printf %s "${rows%.}"
}

# by_value FILTER: the jq filter, with numbers such as 1.0 read as 1. jq 1.7 would keep their spelling.
by_value() {
    printf 'walk(if type == "number" then . + 0 else . end) | %s' "$1"
}

# have_intel: whether Intel's CPU runtime is installed. If not, says that its checks are skipped.
have_intel() {
    [[ -d $INTEL_OPENCL/etc/OpenCL/vendors ]] && return
    skip_part "Intel's OpenCL runtime is not installed"
    return 1
}

# on_intel COMMAND...: run it with Intel's CPU runtime as the only driver.
on_intel() {
    OCL_ICD_VENDORS=$INTEL_OPENCL/etc/OpenCL/vendors "$@"
}

# have_rusticl, on_rusticl COMMAND...: the same for Mesa's rusticl on llvmpipe.
have_rusticl() {
    [[ -f /etc/OpenCL/vendors/rusticl.icd ]] && return
    skip_part "Mesa's rusticl is not installed"
    return 1
}

on_rusticl() {
    RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd "$@"
}

# need_shim, on_shim PROFILES COMMAND...: run it on imitated devices; see docs/testing.md.
need_shim() {
    [[ -f /etc/OpenCL/vendors/pocl.icd ]] || skip "PoCL is not installed"
    export SHIM_LOG=$tmp/.shim.log
    : >"$SHIM_LOG"
}

on_shim() {
    local machine=(HWLOC_SYNTHETIC="core:2 pu:1") # without the real machine's PCI devices
    [[ -z ${HWLOC_XMLFILE:-} ]] || machine=()
    env "${machine[@]}" SHIM_DEVICES="$1" OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd \
        LD_PRELOAD="$BUILD/tests/shim.so" "${@:2}"
}
