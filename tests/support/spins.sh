# shellcheck shell=bash
# For tests of ising2d, ising3d and potts2d. Source it in place of lib.sh.
source tests/support/lib.sh

# choose WORKLOAD WORD...: fills the array `sets` with --set options. A word is a problem's
# KEY=VALUE, a dotted key's, or `pinned`, which gives every knob not named its default.
choose() {
    local word knob value
    sets=(--set "workload=$1")
    if [[ " $* " == *" pinned "* ]]; then
        while read -r knob value; do
            [[ $* == *"knobs.$knob="* ]] || sets+=(--set "knobs.$knob=$value")
        done < <(sed -nE '/^knobs:/,/^$/s/^  ([a-z_]+): \[([^],]+).*/\1 \2/p' "variants/$1.yaml")
    fi
    for word in "${@:2}"; do
        [[ ${word%%=*} == *.* ]] || word=problem.$word
        [[ $word == problem.pinned ]] || sets+=(--set "$word")
    done
}

on_pocl() {
    "$@" --device cpu
}

# Oclgrind does not change the exit status.
on_oclgrind() {
    : >"$tmp/.oclgrind"
    oclgrind --data-races --log "$tmp/.oclgrind" "$@" --device any && ! grep . "$tmp/.oclgrind" >&2
}

# verify RUNTIME WORKLOAD WORD...: every variant tried must equal the reference.
verify() {
    choose "${@:2}"
    run 0 "on_$1" "$MUCA_BENCH" verify "${sets[@]}"
    assert_matches "$out" '^[1-9][0-9]* ok, [0-9]+ declined, 0 failed'
    echo "$*: $(tail -n 1 "$out")"
}
