#!/usr/bin/env bash
# The workload of docs/adding-a-workload.md, added to a copy of the tree as that page says.
source tests/support/variants.sh
source tests/support/manual.sh
need make

# With the objects and their dates, so that only what is new is compiled.
tree=$tmp/tree
mkdir -p "$tree/build"
cp -pR Makefile ./*.mk bench configs cuda docs engine kernels library physics plot tools variants "$tree"
cp -pR "$BUILD"/{bench,engine,kernels,library,physics} "$tree/build"
while read -r kind block _ name; do
    [[ $kind != file ]] || install -D -m 644 "$block" "$tree/$name"
done < <(blocks docs/adding-a-workload.md "$tmp/blocks")
cd "$tree"
sed -i 's|^const mb_workload \*const mb_workloads\[\] = {|#include "kernels/ring/workload.h"\n& \&mb_ring,|' \
    bench/registry/workloads.c
run 0 tools/check-layout
MAKEFLAGS='' run 0 make BUILD=build CFLAGS='-O0 -Werror' MPICC= muca-bench

run 0 ./muca-bench verify configs/ring.yaml --device cpu --set knobs.work_group=16
assert_matches "$out" '^2 ok, 0 declined, 0 failed'
run 0 ./muca-bench configs/ring.yaml --device cpu --set knobs.work_group=16 --set budget=1s \
    --set problem.walkers=100
assert_equal "ring ok" "$(columns results/ring/best.csv workload status)"

mkdir -p "$tmp/wrong/kernels/ring"
sed 's/rotate(spins, 31U)/rotate(spins, 30U)/' kernels/ring/kernel.cl >"$tmp/wrong/kernels/ring/kernel.cl"
MUCA_BENCH_SOURCES=$tmp/wrong run 1 ./muca-bench verify configs/ring.yaml --device cpu \
    --set knobs.work_group=16 --set knobs.flip=mask
assert_has "$out" wrong
