#!/usr/bin/env bash
# Runs in imitated Slurm job steps, and with MPI libraries that restrict threads or fork().
source tests/support/compute_node.sh
need script setsid

# `tune` refuses several processes before it looks for its config.
tune="$BUILD/tests/muca-bench-plain tune absent.yaml"
assert_alone() {
    assert_has "$out" "cannot read absent.yaml"
}

# in_step COMMAND_LINE: as task 0 of `srun -n4 --mpi=pmi2 --pty bash`, on a terminal of its own.
in_step() {
    SHELL=/bin/bash SLURM_PTY_PORT=40000 SLURM_STEP_NUM_TASKS=4 PMI_SIZE=4 PMI_RANK=0 \
        run 0 script -qc "export SLURM_TASK_PID=\$\$; $1; true" /dev/null
}
for line in "$tune" "$tune </dev/null 2>&1 | cat" "sh -c '$tune; true' </dev/null" \
    "${tune/tune/simulate}"; do
    in_step "$line"
    assert_alone
done

# These are launches all the same: an srun or an mpirun within the shell, and `srun --pty` of the
# program itself.
for line in "setsid -w $tune" "OMPI_COMM_WORLD_SIZE=4 $tune" "MPI_LOCALNRANKS=4 $tune" \
    "MV2_COMM_WORLD_SIZE=4 $tune" "exec $tune"; do
    in_step "$line"
    assert_has "$out" "started 4 processes, but tune is for one"
done

# Where a launcher gives only ranks, no `tune` runs beside the first.
read -ra words <<<"$tune"
for variable in PMIX_RANK PMI_RANK PALS_RANKID ALPS_APP_PE; do
    run 2 env $variable=2 "${words[@]}"
    assert_has "$err" "started 3 processes or more"
    run 2 env $variable=0 "${words[@]}"
    out=$err assert_alone
done

use_mpi mpich || use_mpi openmpi || exit 0
run 2 env ALPS_APP_PE=1 "$program" "${brief[@]}" --out "$tmp/refused"
assert_has "$err" "Use that MPI's own mpirun"

run 0 "${mpirun[@]}" 2 "${on_cluster[@]}" CLUSTER_MPI=mvapich2 "$program" "${brief[@]}" \
    --no-figures --out "$tmp/mvapich2"
assert_has "$err" "on 2 devices"

# Nothing forks: not the workers, not the driver's linker, which an empty cache calls for, and not
# the drawing of figures.
efa="$tmp/it's \$on efa"
run 0 "${mpirun[@]}" 2 "${on_cluster[@]}" CLUSTER_MPI=efa POCL_CACHE_DIR="$tmp/pocl" "$program" \
    "${brief[@]}" --out "$efa"
need gnuplot
assert_equal "$(find "$efa" -name '*.gp' | wc -l)" "$(find "$efa" -name '*.svg' -size +1 | wc -l)"
assert_has "$efa/report.html" '<img src="data:'
