#!/usr/bin/env bash
# PoCL gives each thread its own copy of a kernel's local arrays, unless their addresses have been
# compiled into another function. All threads then share one, and a variant is wrong now and then.
# Such an array shows as data in the compiled kernel.
source tests/support/variants.sh
need nm
have_runtime pocl || exit 77

export POCL_CACHE_DIR=$tmp/pocl
for sites in shared batch; do
    words=(pinned L=6 walkers=77 work_group=8 lanes=2 home=local "sites=$sites")
    verify pocl muca-ising2d "${words[@]}" weights=local histogram=local
    verify pocl wang-landau "${words[@]}" table=local
done
verify pocl dos-ising2d pinned L=6 walkers=77 work_group=32 home=local counts=local
find "$POCL_CACHE_DIR" -name '*.so' -exec nm {} + >"$tmp/symbols"
assert_has "$tmp/symbols" _pocl_kernel_wang_landau
assert_equal "" "$(grep -E ' [bBdD] (muca|wang_landau|demons)\.' "$tmp/symbols" || true)"
