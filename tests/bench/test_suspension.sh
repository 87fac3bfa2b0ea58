#!/usr/bin/env bash
# A simulation's times leave out a suspension, and say when they are by the host's clock.
source tests/support/ranks.sh
need_shim

pin histogram=private
echo 'workload: muca-ising2d' >"$tmp/small.yaml"
job=(simulate "$tmp/small.yaml" --set problem.L=4 --set problem.walkers=64 "${variant[@]}"
    "$patient" --no-figures)
endless=("${job[@]}" --set simulation.production=1e15)

# suspend_run FOLDER SECONDS RANKS COMMAND...: suspend those ranks in the middle of the run, and then
# end it. The run's times must fit into those for which they were awake.
suspend_run() {
    "${@:4}" --out "$1" >"$out" 2>"$err" &
    local process=$! began rank pids=()
    await_change "$1/simulation.json" $process
    began=$(stat -c %.3Y "$1/simulation.json")
    sleep 0.3
    for rank in $3; do pids+=("$(<"$tmp/pid.$rank")"); done
    kill -STOP "${pids[@]}"
    sleep "$2"
    kill -CONT "${pids[@]}"
    sleep 0.3
    kill -TERM "${pids[0]}"
    wait $process || true
    assert_has "$err" "stopped by SIGTERM"
    assert_true "$(record "$1" .wall_s) < $(stat -c %.3Y "$1/simulation.json") - $began - $2 / 2"
    assert_equal true "$(record "$1" '.kernel_s > 0 and .kernel_s + .reduction_s <= .wall_s')"
}

suspend_run "$tmp/alone" 3 0 "${noting[@]}" "$MUCA_BENCH" "${endless[@]}" --set run_deadline=2s
if use_mpi openmpi; then
    suspend_run "$tmp/ranks" 2 1 "${mpirun[@]}" 2 "${noting[@]}" "$program" "${endless[@]}"
fi

SHIM_FAULTS=events-zero run 0 on_shim cpu "$MUCA_BENCH" "${job[@]}" --out "$tmp/host" \
    --set simulation.production=1e5
assert_has "$out" "ns per flip in kernels, by the wall clock"
assert_equal true "$(record "$tmp/host" '.host_clock_s == .kernel_s')"
