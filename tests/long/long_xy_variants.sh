#!/usr/bin/env bash
# xy-hmc: every knob value on every runtime, and the same bits from different variants.
source tests/support/variants.sh

for runtime in pocl intel; do
    verify $runtime xy-hmc L=32 walkers=5
    # At L=32, 16 replicas in double precision do not fit the local memory of Intel's runtime.
    verify $runtime xy-hmc L=16 walkers=5 'precision=[double,fast]' 'work_group=[1,32]' \
        'tile_width=[2,256]' tile_height=4
done
verify oclgrind xy-hmc L=16 walkers=2 leapfrog_steps=1

short=(L=16 walkers=7 'simulation.betas=[0.7]' --no-figures)
run 0 simulate_into "$tmp/plain" xy-hmc "${short[@]}"
while read -ra variant; do
    run 0 simulate_into "$tmp/other" xy-hmc "${short[@]}" "${variant[@]}" </dev/null
    assert cmp "$tmp/plain/thermo.csv" "$tmp/other/thermo.csv"
    rm -r "$tmp/other"
done <<END
fusion=resident lanes=16 tile_width=16 tile_height=32
fusion=resident packing=replicas lanes=2 work_group=32 tile_height=2 reduction=tree
fusion=fused storage=image packing=replicas lanes=4 work_group=16 tile_width=2 tile_height=4
END
