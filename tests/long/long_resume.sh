#!/usr/bin/env bash
# The shipped simulation, killed at random moments until it ends, gives an unbroken run's files.
source tests/support/simulate.sh

pin histogram=private lanes=16 depth=4 lattice=bits
simulate=("$MUCA_BENCH" simulate configs/simulate-muca.yaml "${variant[@]}" --no-figures)
run 0 "${simulate[@]}" --out "$tmp/whole"

RANDOM=1
kills=0
for ((status = 137; status == 137; kills++)); do
    # Every third kill comes at any time after the start; the others after some progress.
    written=$tmp/cut/checkpoint
    ((kills % 3 == 0)) && written=$tmp/cut/simulation.json
    interrupt KILL "$written" "0.$((RANDOM % 3))$((RANDOM % 10))" "${simulate[@]}" --out "$tmp/cut" \
        --resume --set simulation.checkpoint_every=0.02s
done
echo "killed $((kills - 1)) times"
assert_equal 0 "$status"
assert_true "$kills > 3"
assert cmp "$tmp/whole/dos.csv" "$tmp/cut/dos.csv"
assert cmp "$tmp/whole/thermo.csv" "$tmp/cut/thermo.csv"
