#!/usr/bin/env bash
# In production at L=32, two ranks with a core each reach 1.8 times the rate of one. Two processes
# that never wait for each other show what the machine allows.
source tests/support/ranks.sh
need lscpu taskset
use_mpi openmpi || exit 77
cpus=() # a usable processor of each core
while IFS=, read -r cpu _; do
    ! taskset -c "$cpu" true 2>/dev/null || cpus+=("$cpu")
done < <(lscpu -p=CPU,CORE | awk -F, '!/^#/ && !seen[$2]++')
((${#cpus[@]} >= 2)) || skip "there is only one core"

run 0 "$MUCA_BENCH" exact 32 --ln
awk 'BEGIN { print "E,ln_g" } /^-?[0-9]/ { print $1 "," $2 }' "$out" >"$tmp/dos.csv"
variant=()

# should_continue FOLDER SECONDS CORE...: that much more of a run, with a rank on each core. Its exact weights
# need a single iteration.
should_continue() {
    local core ranks=() out=$1.out err=$1.err
    for core in "${@:3}"; do
        ranks+=(: -np 1 taskset -c "${cpus[core]}" "$program" simulate configs/simulate-muca.yaml
            --device cpu --out "$1" --resume "${variant[@]}" --set problem.L=32
            --set=simulation.{max_iterations=1,flatness=0.9,thermalisation=0,production=1e15}
            --set=simulation.{magnetisation=false,"start_from=$tmp/dos.csv","walltime=$2s"})
    done
    run 1 "${mpirun[@]}" "${ranks[@]:2}"
    assert_has "$err" "stopped by the walltime"
    assert_equal "1 $(($# - 2))" "$(record "$1" '.sessions[-1].device.units') $(busy_devices "$1" |
        awk '{ print $NF }')"
}

# rate FOLDER CORE...: flips per second of sampling, and the part of that time in kernels.
rate() {
    local before
    before=$(record "$1" '{updates, wall_s, kernel_s} | tojson')
    should_continue "$1" 2.5 "${@:2}"
    record "$1" "$before as \$b | (.wall_s - \$b.wall_s) as \$s |
        [(.updates - \$b.updates) / \$s, (.kernel_s - \$b.kernel_s) / \$s] | tojson"
}

should_continue "$tmp/a" 1 0 # tunes
mapfile -t variant < <(record "$tmp/a" '.sessions[0].knobs | to_entries[] |
    "--set=knobs.\(.key)=\(.value)"')
until (($(record "$tmp/a" .steps) > 2300000)); do # the iteration has 2.2 million
    should_continue "$tmp/a" 4 0 1
done
cp -r "$tmp/a" "$tmp/b"
for round in 0 1 2 3 4 5; do
    rate "$tmp/a" $((round % 2)) >"$tmp/one"
    rate "$tmp/a" 0 1 >"$tmp/two"
    rate "$tmp/a" 0 >"$tmp/first" &
    rate "$tmp/b" 1 >"$tmp/second"
    wait $!
    jq -sc '{one_rank: .[0][0], two_ranks: (.[1][0] / .[0][0]), in_kernels: .[1][1],
        unconnected: ((.[2][0] + .[3][0]) / .[0][0])} | map_values(1000 * . | round / 1000)' \
        "$tmp"/{one,two,first,second} | tee -a "$tmp/rounds"
done
median() {
    jq -s "map(.$1) | sort | (.[2] + .[3]) / 2" "$tmp/rounds"
}
echo "medians: two ranks $(median two_ranks) times one, unconnected $(median unconnected)"
assert_true "$(median two_ranks) >= 1.8"
