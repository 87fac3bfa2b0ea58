#!/usr/bin/env bash
# The flat-histogram methods resume from what is there. Each part follows a message's remedy.
source tests/support/simulate.sh

pin_fast
muca() {
    "$MUCA_BENCH" simulate configs/simulate-muca.yaml --set problem.L=8 --set problem.walkers=512 \
        "${variant[@]}" --no-figures --out "$@"
}
statuses() {
    thermo "$1" status | sort -u | paste -sd ,
}
# The updates of a folder's last session.
last_updates() {
    record "$1" '(.steps - .sessions[-1].first_step) * .problem.walkers'
}

# Iterations, then production, in pieces: each costs only itself, and the sum is the unbroken run.
flat=(--set simulation.flatness=0.2)
run 0 muca "$tmp/whole" --set simulation.production=4e7 "${flat[@]}"
run 1 muca "$tmp/parts" --set simulation.max_iterations=10 --set simulation.production=0 "${flat[@]}"
assert_has "$err" "Raise simulation.max_iterations, and continue with --resume"
assert_equal "weights not converged" "$(statuses "$tmp/parts")"
run 2 muca "$tmp/parts" --resume --set simulation.max_iterations=9
assert_has "$err" "has made 10 iterations. Ask for at least that many"
run 0 muca "$tmp/parts" --resume --set simulation.max_iterations=100 --set simulation.production=0
run 1 muca "$tmp/parts" --resume --set simulation.production=1 --set simulation.thermalisation=1448
assert_has "$err" "Raise simulation.production, and continue with --resume"
assert_equal "production too short" "$(statuses "$tmp/parts")"
run 0 muca "$tmp/parts" --resume --set simulation.production=1e7
first=$(record "$tmp/parts" .results.rms_error)
run 0 muca "$tmp/parts" --resume --set simulation.production=4e7
assert_true "($(last_updates "$tmp/parts") - 3e7)^2 < 1024^2"
assert_true "($first / $(record "$tmp/parts" .results.rms_error) - 2)^2 < 0.7^2"
assert cmp "$tmp/whole/dos.csv" "$tmp/parts/dos.csv"
run 2 muca "$tmp/parts" --resume --set simulation.production=2e7
assert_has "$err" "has made 40000000 updates of it. Ask for more"
assert cmp "$tmp/whole/dos.csv" "$tmp/parts/dos.csv"

# A new target, beyond the limit and then without it. Half the error costs three times the first.
half=(--resume --set "simulation.target_error=$(record "$tmp/whole" '.results.rms_error / 2')")
run 1 muca "$tmp/whole" "${half[@]}" --set simulation.production=5e7
assert_has "$err" "Raise the limit simulation.production or set it to auto"
assert_equal ok "$(statuses "$tmp/whole")"
run 0 muca "$tmp/whole" "${half[@]}" --set simulation.production=auto
assert_true "($(record "$tmp/whole" .results.production_steps) * 512 / 4e7 - 1 - 3)^2 < 1.7^2"

# Two samples of each walker leave energies without a magnetisation.
sparse=("$tmp/sparse" --set problem.walkers=32 --set problem.group_size=2)
run 1 muca "${sparse[@]}" --set simulation.production=1e6
assert_matches "$err" "magnetisation has too few samples.*Raise simulation.production"
assert_matches "$tmp/sparse/thermo.csv" '^1,-1\.99[^,]*(,[^,]+){7},{9}too few samples'
run 0 muca "${sparse[@]}" --resume --set simulation.production=2e7

# A production that grows a hundredfold does not keep reading the lattices so often.
run 0 muca "${sparse[@]}" --resume --set simulation.production=1e8
assert_equal 4096 "$(record "$tmp/sparse" .results.magnetisation_interval)"

# A given interval holds from then on, and keeps the earlier samples.
samples() {
    numbers "$tmp/sparse/moments.csv" samples | awk '{ sum += $1 } END { print sum }'
}
before=$(samples)
longer=(--resume --set simulation.production=100640000)
run 0 muca "${sparse[@]}" "${longer[@]}" --set simulation.magnetisation_interval=100
assert_equal $((before + 640000 / 100)) "$(samples)"
run 0 muca "${sparse[@]}" "${longer[@]}" --set simulation.magnetisation_interval=auto
assert_equal 4096 "$(record "$tmp/sparse" .results.magnetisation_interval)"
refuses "this run does not sample m" muca-ising2d simulation.magnetisation=false \
    simulation.magnetisation_interval=100

# Temperatures that a window cannot give.
window=("$tmp/window" --set simulation.energy_max=-30 --set simulation.production=1e7)
run 1 muca "${window[@]}" --set simulation.beta_min=0.1
assert_has "$err" "Set simulation.beta_min and beta_max to auto"
window+=(--resume --set simulation.beta_min=auto)
run 0 muca "${window[@]}"
assert_equal ok "$(statuses "$tmp/window")"

# With more thermalisation, production so far counts toward it, and begins anew.
run 0 muca "${window[@]}" --set simulation.thermalisation=30000
assert_true "$(last_updates "$tmp/window") == 512 * (30000 - 1448)"
run 2 muca "${window[@]}" --set simulation.thermalisation=100
assert_has "$err" "has made 30000 steps of it"

wang_landau() {
    simulate_into "$1" wang-landau L=6 window=11 walkers=230 lanes=4 lattice=bits --no-figures "${@:2}"
}
run 0 wang_landau "$tmp/unbroken" simulation.final_ln_f=1e-4
run 1 wang_landau "$tmp/lowered" simulation.final_ln_f=0.1 simulation.max_steps=44
assert_has "$err" "Raise simulation.max_steps, and continue with --resume"
run 2 wang_landau "$tmp/lowered" --resume simulation.max_steps=43
assert_has "$err" "has made 44 steps"
run 1 wang_landau "$tmp/lowered" --resume simulation.final_ln_f=0.1 simulation.max_steps=auto
assert_has "$err" "Lower simulation.final_ln_f, and continue with --resume"
assert_equal "ln f too large" "$(statuses "$tmp/lowered")"
run 0 wang_landau "$tmp/lowered" --resume simulation.final_ln_f=1e-4
assert cmp "$tmp/unbroken/dos.csv" "$tmp/lowered/dos.csv"
run 2 wang_landau "$tmp/lowered" --resume simulation.final_ln_f=1e-3
assert_has "$err" "Ask for less"
first=$(record "$tmp/lowered" .updates)
target=simulation.target_error=$(record "$tmp/lowered" '.results.rms_error / 2')
run 1 wang_landau "$tmp/lowered" --resume simulation.final_ln_f=1e-4 "$target"
assert_matches "$err" "above the target.*Lower simulation.final_ln_f"
run 0 wang_landau "$tmp/lowered" --resume simulation.final_ln_f=auto "$target"
assert_true "($(last_updates "$tmp/lowered") / $first - 3)^2 < 2^2"

strict=("$tmp/strict" simulation.schedule=flatness simulation.max_steps=300000)
run 1 wang_landau "${strict[@]}" simulation.flatness=0.001
assert_has "$err" "Raise simulation.max_steps or simulation.flatness"
run 0 wang_landau "${strict[@]}" --resume simulation.flatness=0.3 simulation.max_steps=auto

# cudamuca's command keeps no checkpoint once it has ended, and resumes from its files.
cudamuca() {
    "$MUCA_BENCH" cudamuca "${variant[@]}" -L 4 -W 64 --out "$tmp/blocks" "$@"
}
# How many counts the blocks lack of those in a folder, and how many they have more.
block_changes() {
    paste <(cat "$1"/production*.dat) <(cat "$tmp/blocks"/production*.dat) |
        awk '{ if ($6 < $3) lost += $3 - $6; else won += $6 - $3 } END { print lost + 0, won }'
}
run 1 cudamuca --set simulation.max_iterations=3
assert_has "$err" "--resume and a higher --set simulation.max_iterations"
cp "$tmp/blocks/run_iterations.dat" "$tmp/three"
rm -r "$tmp/blocks/cudamuca-checkpoints" # as the first release did
run 1 cudamuca --resume --set simulation.max_iterations=5
run 0 cudamuca --resume --set simulation.max_iterations=1000
assert cmp -n "$(wc -c <"$tmp/three")" "$tmp/three" "$tmp/blocks/run_iterations.dat"
run 0 cudamuca --resume -p 10000
cp -r "$tmp/blocks" "$tmp/shorter"
run 0 cudamuca --resume -p 40000
assert_equal "0 $((64 * 30000))" "$(block_changes "$tmp/shorter")"
assert cmp "$tmp/shorter/run_iterations.dat" "$tmp/blocks/run_iterations.dat"
assert_has "$tmp/blocks/stats.dat" "production run updates total: 40000*WORKER"
assert_equal "$(grep ' | ' "$tmp/shorter/stats.dat")" "$(grep ' | ' "$tmp/blocks/stats.dat")"
run 0 "$MUCA_BENCH" exact 4 --ln
assert_true "$(awk 'NR == FNR { exact[$1] = $2; next } { H[$1] += $3; w[$1] = $2 } END {
    for (E in H) { d = log(H[E]) - w[E] - exact[E]; sum += d; squares += d * d }
    print sqrt(squares / 15 - (sum / 15)^2) }' "$out" "$tmp/blocks"/production*.dat) < 0.03"
run 2 cudamuca --resume -p 20000
assert_has "$err" "-p: this run has blocks of 400 updates. Ask for at least 40000"
sed -i '3s/$/0/' "$tmp/blocks/production007.dat"
run 2 cudamuca --resume -p 50000
assert_matches "$err" "production007.dat:15: .*Restore the file, or leave out --resume"
run 0 cudamuca -p 100

# A stopped run is not cut back either.
interrupt TERM "$tmp/long/stats.dat" 0.3 "$MUCA_BENCH" cudamuca "${variant[@]}" -L 4 -W 64 \
    --out "$tmp/long" -p 1000000000000
assert_equal 1 "$status"
run 2 "$MUCA_BENCH" cudamuca "${variant[@]}" -L 4 -W 64 --out "$tmp/long" --resume
assert_has "$err" "Ask for at least"

# Folders of the first format, finished and not.
kept=tests/data/formats
for folder in "$kept"/simulation-1/muca-ising2d "$kept"/unfinished-1; do
    copy=$tmp/${folder##*/}
    cp -r "$folder" "$copy"
    gunzip "$copy/checkpoint.gz"
    steps=$(record "$copy" .steps)
    run 0 "$MUCA_BENCH" simulate "$copy/config.yaml" --out "$copy" --resume --no-figures \
        "${variant[@]}" --set simulation.production=6e7
    assert_equal "$steps" "$(record "$copy" '.sessions[-1].first_step')"
    assert_true "($(record "$copy" '.results.production_steps * .problem.walkers') / 6e7 - 1)^2 < 1e-8"
done
cp -r "$kept/simulation-1/wang-landau" "$tmp/old"
gunzip "$tmp/old/checkpoint.gz"
steps=$(record "$tmp/old" .steps)
choose wang-landau pinned simulation.final_ln_f=1e-4
run 0 "$MUCA_BENCH" simulate "$tmp/old/config.yaml" --out "$tmp/old" --resume --no-figures \
    --device cpu "${sets[@]}"
assert_equal "$steps true" "$(record "$tmp/old" '"\(.sessions[-1].first_step) \(.steps > 170000)"')"
