#!/usr/bin/env bash
# Over 30 seeds, peaks and crossings scatter as their errors say. One such ratio is itself uncertain
# by 13%, so those of all sizes are pooled for each quantity.
# shellcheck disable=SC2016 # the $ in single quotes are for awk
source tests/support/simulate.sh

# scatter NAME WORKLOAD WORD...
scatter() {
    local seed quantity ratio least most
    for seed in {1..30}; do
        run 0 simulate_into "$tmp/$1-$seed" "${@:2}" 'L=[8,12,16]' seed="$seed" --no-figures
        columns "$tmp/$1-$seed/peaks.csv" quantity L beta beta_error value error
        columns "$tmp/$1-$seed/crossings.csv" L1 beta beta_error value error | sed 's/^/crossing /'
        rm -r "${tmp:?}/$1-$seed"
    done | awk '{ print $1 "/place", $2, $3, $4; print $1 "/value", $2, $5, $6 }' >"$tmp/found"
    assert_equal $((30 * 2 * (4 * 3 + 2))) "$(wc -l <"$tmp/found")"
    while read -r quantity ratio least most; do
        echo "$1: $quantity scatters by $ratio errors; single sizes by $least to $most"
        assert_true "$ratio > 0.7 && $ratio < 1.3"
    done < <(LC_ALL=C awk '
        { key = $1 " " $2; n[key]++; sum[key] += $3; squares[key] += $3^2; errors[key] += $4^2 }
        END {
            for (key in n) {
                split(key, part, " ")
                q = part[1]
                ratio = (squares[key] - sum[key]^2 / n[key]) / (n[key] - 1) / (errors[key] / n[key])
                if (!sizes[q]++ || ratio < least[q]) least[q] = ratio
                if (ratio > most[q]) most[q] = ratio
                pooled[q] += ratio
            }
            for (q in sizes) printf "%s %.2f %.2f %.2f\n", q, sqrt(pooled[q] / sizes[q]), sqrt(least[q]), sqrt(most[q])
        }' "$tmp/found" | sort)
}

scatter canonical ising2d walkers=32 'simulation.betas=[0.34,0.37,0.4,0.43,0.46]' measure_every=4
scatter ladder dos-ising2d simulation.target_error=0.01 simulation.beta_min=0.25 simulation.beta_max=0.55
