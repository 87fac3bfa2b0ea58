# shellcheck shell=bash
# For tests on an imitated compute cluster; see tests/shim/compute_node/imitation.c.
# Source it in place of lib.sh.
source tests/support/ranks.sh

[[ -f /etc/OpenCL/vendors/pocl.icd ]] || skip "PoCL is not installed"
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd

# The array `on_cluster` goes before a program, with any of the imitation's variables between them.
# shellcheck disable=SC2034
on_cluster=(env LD_PRELOAD="$BUILD/tests/cluster.so")

# The arguments of a small problem with one variant, of a simulation of it that takes a moment, and
# of one that does not end.
pin work_group=64
small=("$PWD/configs/simulate-muca.yaml" --set={problem.L=4,problem.walkers=64} "${variant[@]}"
    "$patient" --set=run_deadline=10m)
# shellcheck disable=SC2034
brief=(simulate "${small[@]}" --set simulation.production=4e6)
# shellcheck disable=SC2034
endless=(simulate "${small[@]}" --set simulation.production=1e14 --no-figures)

# await PID COMMAND...: until the command succeeds, which must be before the process ends.
await() {
    until "${@:2}" 2>/dev/null; do
        kill -0 "$1" 2>/dev/null || fail "the job ended before: ${*:2}"
        sleep 0.02
    done
}

# start COMMAND...: in the background as $job, with its output as `run` leaves it.
start() {
    : >"$err"
    "$@" >"$out" 2>"$err" &
    job=$!
}

# ends STATUS: $job must exit with it, within five minutes.
ends() {
    local status=0 began=$SECONDS
    while kill -0 "$job" 2>/dev/null; do
        ((SECONDS - began < 300)) || fail "the job does not end"
        sleep 0.02
    done
    wait "$job" 2>/dev/null || status=$?
    assert_equal "$1" "$status"
}

# A check that fails leaves no endless run behind.
end_jobs() {
    local status=$? pid
    for pid in $(jobs -p); do
        kill "$pid" && kill -CONT "$pid"
    done 2>/dev/null || true
    return $status
}
trap 'end_jobs && finish || finish' EXIT
