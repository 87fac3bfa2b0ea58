#!/usr/bin/env bash
# swendsen-wang against its reference: every knob value and every pair of methods on every runtime,
# and the ends of the settings' ranges. RUNTIMES may name fewer.
source tests/support/variants.sh

labels=$BUILD/tests/kernels/swendsen-wang/test_cluster_labels
for runtime in ${RUNTIMES:-pocl intel oclgrind}; do
    have_runtime "$runtime" || continue
    if [[ $runtime == oclgrind ]]; then
        run 0 on_oclgrind "$labels" 66
        verify oclgrind swendsen-wang L=34 q=3 walkers=2
        continue
    fi
    run 0 "on_$runtime" "$labels" 300
    verify "$runtime" swendsen-wang L=300 walkers=3
    verify "$runtime" swendsen-wang pinned 'L=[2, 33]' 'q=[2, 16, 129]' walkers=5 lanes=8
    verify "$runtime" swendsen-wang pinned L=64 'beta=[0, 100]' walkers=2
done
