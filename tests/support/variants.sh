# shellcheck shell=bash
# For tests of any workload's variants through the commands. Source it in place of lib.sh.
source tests/support/lib.sh

# choose WORKLOAD WORD...: fills the array `sets` with options. A word is one of
#   KEY=VALUE   of a knob, of a dotted key, or else of the problem; the last for a key counts
#   pinned      every knob that is not named has its default, so one variant is left
#   --OPTION    passed on
choose() {
    local word knob value knobs=' '
    sets=()
    while read -r knob value; do
        knobs+="$knob "
        [[ " $* " != *" pinned "* ]] || sets+=(--set "knobs.$knob=$value")
    done < <(sed -nE '/^knobs:/,/^$/s/^  ([a-z_]+): \[([^],]+).*/\1 \2/p' "variants/$1.yaml")
    for word in "${@:2}"; do
        if [[ $word == --* ]]; then
            sets+=("$word")
        elif [[ ${word%%=*} == *.* ]]; then
            sets+=(--set "$word")
        elif [[ $knobs == *" ${word%%=*} "* ]]; then
            sets+=(--set "knobs.$word")
        elif [[ $word != pinned ]]; then
            sets+=(--set "problem.$word")
        fi
    done
}

# on_pocl, on_oclgrind COMMAND...: as on_intel, for muca-bench's commands.
on_pocl() {
    OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd "$@"
}

# Oclgrind does not change the exit status.
on_oclgrind() {
    : >"$tmp/.oclgrind"
    oclgrind --data-races --log "$tmp/.oclgrind" "$@" && ! grep . "$tmp/.oclgrind" >&2
}

# have_runtime RUNTIME: whether pocl, intel or oclgrind is installed. If not, says so.
have_runtime() {
    case $1 in
    intel) have_intel && return || return 1 ;;
    pocl) [[ ! -f /etc/OpenCL/vendors/pocl.icd ]] || return 0 ;;
    *) ! have "$1" || return 0 ;;
    esac
    skip_part "$1 is not installed"
    return 1
}

# verify RUNTIME WORKLOAD WORD...: every knob value that is left open agrees with the reference,
# and none is declined. Does nothing if the runtime is missing.
verify() {
    have_runtime "$1" || return 0
    choose "${@:2}"
    run 0 "on_$1" "$MUCA_BENCH" verify --set "workload=$2" "${sets[@]}" --device any \
        --set compile_deadline=10m --set run_deadline=10m
    assert_matches "$out" '^[1-9][0-9]* ok, 0 declined, 0 failed'
    echo "$*: $(tail -n 1 "$out")"
}

# simulation FOLDER WORKLOAD WORD...: fills the array `command` with a run of one variant, from
# the workload's shipped simulation. simulate_into runs it.
simulation() {
    choose "${@:2}" pinned
    local config=simulate-$2
    [[ $2 != muca-ising2d ]] || config=simulate-muca
    [[ $2 != dos-ising2d ]] || config=dos
    [[ $2 != dos-ising3d ]] || config=dos3d
    command=("$MUCA_BENCH" simulate "configs/$config.yaml" --device cpu --out "$1" "${sets[@]}")
}

simulate_into() {
    simulation "$@"
    "${command[@]}"
}

# refuses TEXT WORKLOAD WORD...: that simulation is bad input, and leaves nothing behind.
refuses() {
    run 2 simulate_into "$tmp/refused" "${@:2}"
    assert_has "$err" "$1"
    assert test ! -e "$tmp/refused"
}

# thermo FOLDER NAME...: those columns of a simulation's thermo.csv.
thermo() {
    columns "$1/thermo.csv" "${@:2}"
}

# assert_crossing SMALL LARGE COLUMN HOT COLD: between two simulations' sizes, a ratio of moments
# falls by five errors at every beta up to HOT, and falls by no more than two from COLD on.
assert_crossing() {
    paste <(numbers "$1/thermo.csv" beta "$3" "$3_error") <(numbers "$2/thermo.csv" "$3" "$3_error") |
        LC_ALL=C awk -v hot="$4" -v cold="$5" '
        {
            bad += NF != 5 || $3 <= 0 || $5 <= 0
            rise = ($4 - $2) / sqrt($3^2 + $5^2)
            printf "beta %g: %.4f, then %.4f: %+.1f errors\n", $1, $2, $4, rise
            below += $1 <= hot; above += $1 >= cold
            bad += $1 <= hot ? rise > -5 : $1 >= cold && rise < -2
        }
        END { exit bad || !below || !above }' || fail "$3 does not cross between $4 and $5"
}
