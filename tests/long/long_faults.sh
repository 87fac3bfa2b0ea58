#!/usr/bin/env bash
# Faults of the clock, and a real driver that has several.
source tests/support/imitated.sh

one=("${plain[@]}" knobs.work_group=8)
for fault in events-{zero,invented,short,long,reversed,missing}; do
    SHIM_FAULTS=$fault tune 0 gfx1030 quick "${one[@]}"
    assert_all '.status == "ok"' '.clock == "host"'
    assert_says "host's clock"
done

# A user's kernel has launches too short to judge a clock by, one at a time.
run 0 "$MUCA_BENCH" new own --out "$tmp"
for fault in events-{zero,short}; do
    folder=$tmp/own-$fault
    SHIM_FAULTS=$fault run 0 on_shim gfx1030 "$MUCA_BENCH" "$tmp/own.yaml" --out "$folder" \
        --set problem.L=8 --set problem.walkers=16 --set problem.sweeps=1 --set budget=1ms
    assert_all '.status == "ok"' '.clock == "host"'
done

# Launches are kept short, so the strictest known watchdog never fires.
SHIM_FAULTS=watchdog tune 0 gfx1030 quick problem.walkers=20000
assert_all true '.status == "ok" or .status == "declined"'

# The finals of one variant have too few samples to show a drift.
SHIM_FAULTS=throttle SHIM_DRIFT=0.5 tune 0 gfx1030 quick "${plain[@]}" knobs.work_group=4,8,16,32 \
    budget=6s
assert_says "may be throttling"

SHIM_FAULTS=wrong-results tune 1 gfx1030 quick
assert_all true '.status == "wrong" or .status == "declined"'
assert_has "$err" "no verified winner"

# llvmpipe invents event times, and ends loops after 65535 iterations without a word.
have_rusticl || exit 0
for walkers in 8 4096; do
    settings problem.L=8 "problem.walkers=$walkers" budget=15s
    folder=$tmp/llvmpipe-$walkers
    status=0
    on_rusticl "$MUCA_BENCH" configs/quick.yaml --out "$folder" "${sets[@]}" >"$out" 2>"$err" ||
        status=$?
    assert_plausible_run
    assert_all true '.status != "ok" or (.clock == "host" and .steps <= 4 * 65535)'
    if ((status == 0)); then
        assert_winners 1 "llvmpipe (rusticl)"
    else
        assert_has "$err" "no verified winner"
    fi
done
