#!/usr/bin/env bash
# Canonical runs that are killed at random moments, and resumed with other variants and ranks, give
# an unbroken run's files, the thinned series included.
source tests/support/ranks.sh

# listing FOLDER: the names of its files, less the checkpoints.
listing() {
    find "$1" -mindepth 1 ! -name 'checkpoint*' -printf '%P\n' | sort
}

# killed_or_not NAME OTHER_KNOB WORKLOAD WORD...
killed_or_not() {
    local whole=$tmp/$1-whole cut=$tmp/$1-cut words=("${@:3}" "$patient" --no-figures) kills file
    run 0 simulate_into "$whole" "${words[@]}"
    assert_true "$(numbers "$whole/series.csv" steps_apart | head -n 1) > 10"
    for ((kills = 0; kills < 12; kills++)); do
        local knob=() files=(checkpoint series.npy simulation.json)
        ((kills % 2)) || knob=("$2")
        simulation "$cut" "${words[@]}" "${knob[@]}" --resume simulation.checkpoint_every=0.02s
        interrupt KILL "$cut/${files[kills % 3]}" "0.0$((RANDOM % 10))$((RANDOM % 10))" "${command[@]}"
        ((status == 137)) || break
        # An index is never left beside the array of another.
        [[ ! -e $cut/series.csv ]] || assert_has "$cut/series.npy" "($(columns "$cut/series.csv" measurements |
            sort -n | awk -v walkers="$(record "$cut" .problem.walkers)" 'END { print NR ", " walkers ", " $1 }'), 2"
    done
    echo "$1: killed $kills times"
    assert_true "$kills > 3"
    simulation "$cut" "${words[@]}" --resume
    ! use_mpi openmpi || command=("${mpirun[@]}" 2 "$program" "${command[@]:1}")
    run 0 "${command[@]}"
    assert_equal "$(listing "$whole")" "$(listing "$cut")"
    for file in "$whole"/*.{csv,npy}; do
        assert cmp "$file" "$cut/${file##*/}"
    done
    assert_equal "$(record "$whole" '.results, .steps')" "$(record "$cut" '.results, .steps')"
}

RANDOM=1
killed_or_not ising packing=bytes ising2d L=16 walkers=32 'simulation.betas=[0.3, 0.44, 0.5, 0.44]' \
    simulation.measurements=3000 simulation.series_mib=1
killed_or_not glass lanes=4 spinglass dimensions=2 L=4 walkers=40 share=1 lanes=2 temperatures=3 \
    'simulation.betas=[0.5, 0.8, 2]' simulation.measurements=8000 simulation.series_mib=2
