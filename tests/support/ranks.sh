# shellcheck shell=bash
# For tests under a real launcher, on this machine alone. Source it in place of lib.sh.
source tests/support/simulate.sh

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader UCX_TLS=self,sm # shared memory, and no network
export OMPI_MCA_oob_tcp_if_include=lo PMIX_MCA_ptl_tcp_if_include=lo

# shellcheck disable=SC2034
patient=--set=compile_deadline=10m # for a loaded machine

# use_mpi openmpi|mpich: sets $program to the build for that MPI, and the array `mpirun` to its
# launcher, which the number of ranks must follow. Fails, as a skipped part, if it is not installed.
# shellcheck disable=SC2034
use_mpi() {
    program=$BUILD/tests/muca-bench-$1
    if ! have "mpirun.$1" || [[ ! -x $program ]]; then
        skip_part "$1 is not installed"
        return 1
    fi
    case $1 in
    openmpi) mpirun=(mpirun.openmpi --host localhost:8 --oversubscribe --bind-to none -np) ;;
    mpich) mpirun=(mpirun.mpich -hosts localhost -launcher fork -np) ;;
    esac
    mpirun=(env HWLOC_COMPONENTS=-gl "${mpirun[@]}") # or its hwloc looks for displays
}

# same_tables FOLDER FOLDER
same_tables() {
    local table
    for table in "$1"/*.csv; do
        assert cmp "$table" "$2/${table##*/}"
    done
}

# busy_devices FOLDER: how many devices had walkers, in each session.
busy_devices() {
    record "$1" '[.sessions[].devices | map(select(.walkers > 0)) | length] | join(" ")'
}

# The array `noting` goes before a program, and leaves each rank's process id in $tmp/pid.RANK.
# shellcheck disable=SC2016,SC2034
noting=(bash -c 'echo $$ >"$0.${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}}"; exec "$@"' "$tmp/pid")

# strike SIGNAL RANK FILE COMMAND...: as `interrupt`, but the signal goes to one rank. The job must
# then end within 20 s, and leave no rank behind.
strike() {
    rm -f "$tmp"/pid.*
    timeout 120 "${@:4}" >"$out" 2>"$err" &
    local job=$! struck file
    await_change "$3" $job
    kill "-$1" "$(<"$tmp/pid.$2")" || fail "the job ended too soon"
    struck=$SECONDS status=0
    wait $job || status=$?
    for file in "$tmp"/pid.*; do
        while [[ $(ps -o state= -p "$(<"$file")") == [^Z] ]] && ((SECONDS - struck <= 20)); do
            sleep 0.1
        done
    done
    ((status != 0 && SECONDS - struck <= 20)) || fail "status $status after $((SECONDS - struck)) s"
}
