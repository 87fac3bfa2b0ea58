#!/usr/bin/env bash
# simulate's memory at L=32 is the lattices and tables plus a constant, also at ten times the walkers.
source tests/support/simulate.sh
need /usr/bin/time

pin_fast

# peak WALKERS: KiB, in 80 groups. The compiler would hide the rest, so a first run fills the caches.
peak() {
    local pass
    for pass in cold warm; do
        run 1 /usr/bin/time -o "$tmp/usage" -f %M "$MUCA_BENCH" simulate configs/simulate-muca.yaml \
            "${variant[@]}" --out "$tmp/$1-$pass" --no-figures --set problem.L=32 \
            --set problem.walkers="$1" --set problem.group_size=$(($1 / 80)) \
            --set simulation.max_iterations=10
        assert_has "$err" "did not converge"
    done
    tail -n 1 "$tmp/usage"
}

few=$(peak 40960)
many=$(peak 409600)
each=$((1024 * (many - few) / (409600 - 40960)))
echo "40960 walkers: $few KiB; 409600: $many KiB; $each bytes for each further walker"
# A lattice has 128 bytes. It is held by the host, by the device, which is the CPU, and once more
# while the variant is verified.
assert_true "$each <= 3 * 128 + 64"
