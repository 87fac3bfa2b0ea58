# shellcheck shell=bash
# For tests of simulate and cudamuca. Source it in place of lib.sh.
source tests/support/variants.sh
need jq

# pin KNOB=VALUE...: fills the array `variant` with --set options that leave one variant, so that
# nothing is tuned. Other knobs have their defaults.
pin() {
    choose muca-ising2d pinned "$@"
    # shellcheck disable=SC2034
    variant=(--device cpu "${sets[@]}")
}

pin_fast() {
    pin histogram=private lanes=8 depth=4 lattice=bits
}

# record FOLDER FILTER: jq's output for a simulation's record.
record() {
    jq -r "$(by_value "$2")" "$1/simulation.json" || fail "$1/simulation.json does not answer $2"
}

# await_change FILE PID: until the process has written the file anew, or has ended.
await_change() {
    touch "$tmp/.before"
    while [[ ! $1 -nt $tmp/.before ]] && kill -0 "$2" 2>/dev/null; do
        sleep 0.02
    done
}

# interrupt SIGNAL FILE DELAY COMMAND...: start the command, and send it the signal DELAY seconds
# after it has written FILE. Leaves its exit status in $status, and its output as `run` does.
interrupt() {
    "${@:4}" >"$out" 2>"$err" &
    local pid=$!
    await_change "$2" $pid
    sleep "$3"
    kill "-$1" $pid 2>/dev/null || true
    status=0
    # shellcheck disable=SC2034
    wait $pid 2>/dev/null || status=$?
}
