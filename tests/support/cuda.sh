# shellcheck shell=bash
# For tests of the CUDA program, on an imitation of CUDA. Source it in place of lib.sh.
source tests/support/lib.sh
need make jq
imitated=$BUILD/tests/muca-bench-cuda
[[ -x $imitated ]] || skip "no C++ compiler has built the CUDA program for the CPU"

# make_there VARIABLE=VALUE... TARGET...
make_there() {
    MAKEFLAGS='' run 0 make -s MPICC= "$@"
}

# plant SED_SCRIPT: build the imitated program with that change to its kernel, as $planted.
plant() {
    planted=$tmp/planted
    sed -e "$1" cuda/kernel.cu >"$planted.cu"
    make_there BUILD="$BUILD" IMITATED_KERNEL="$planted.cu" IMITATED_CUDA="$planted" \
        --old-file="$BUILD/everything.a" "$planted"
}

# against STATUS PROGRAM KEY=VALUE...: a small run of `cuda` on the shim's card, with that CUDA
# program or "none", into a new $folder.
against() {
    local bin setting sets=()
    bin=$(mktemp -d -p "$tmp") folder=$(mktemp -d -p "$tmp")
    cp "$MUCA_BENCH" "$bin/muca-bench"
    [[ $2 == none ]] || ln -s "$2" "$bin/muca-bench-cuda"
    for setting in problem.L=8 problem.walkers=300 budget=1ms "${@:3}"; do
        sets+=(--set "$setting")
    done
    last_run=("$bin/muca-bench" cuda --out "$folder" "${sets[@]}")
    run "$1" on_shim rtx3090 "${last_run[@]}"
}

# journal FILTER: jq's output for the list of the records in $folder.
journal() {
    jq -rs "$1" "$folder/journal.jsonl"
}

# cuda_cells: the table's column of CUDA's times, with "timed" for each number.
cuda_cells() {
    columns "$folder/tables/opencl-cuda.csv" "CUDA ns/flip" | sed -E 's/^[0-9.]+$/timed/' | paste -sd,
}
