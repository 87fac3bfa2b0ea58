#!/usr/bin/env bash
# A study that is stopped and killed at random moments until it ends gives an unbroken one's files.
source tests/support/study.sh
RANDOM=1

# killed_until_done NAME COMMAND...: each attempt gets a random part of the time that the unbroken
# study sampled for. That part grows while no attempt reaches a checkpoint, so that the page is written too.
killed_until_done() {
    local whole=$tmp/$1-whole cut=$tmp/$1-cut signals=(KILL KILL TERM) signal pid
    local attempts=0 kills=0 stops=0 longest delay status=1
    run 0 "${@:2}" --out "$whole"
    longest=$(jq -s 'map(.wall_s) | 100 + 250 * add | floor' "$whole"/L*/simulation.json)
    while ((status != 0)); do
        ((++attempts <= 200)) || fail "the study does not end"
        signal=${signals[attempts % 3]} delay=$((20 + RANDOM % longest))
        touch "$tmp/.began"
        "${@:2}" --out "$cut" --resume --set simulation.checkpoint_every=0.05s >"$out" 2>"$err" &
        pid=$!
        sleep "$((delay / 1000)).$(printf %03d $((delay % 1000)))"
        kill "-$signal" $pid 2>/dev/null || true
        status=0
        wait $pid 2>/dev/null || status=$?
        case $status in
        0 | 143) ;; # the signal came after the end, or before the program's start
        1) assert_has "$err" "stopped by SIGTERM" && stops=$((stops + 1)) ;;
        137) kills=$((kills + 1)) ;;
        *) fail "exit status $status" ;;
        esac
        [[ -n $(find "$cut" -name checkpoint -newer "$tmp/.began" 2>/dev/null) ]] ||
            longest=$((longest + longest / 4))
    done
    echo "$1: killed $kills times and stopped $stops times; $(results "$cut" | wc -l) files"
    assert_true "$kills >= 2"
    assert_true "$stops >= 1"
    assert_true "$(jq -s 'map(select(any(.sessions[]; .first_step > 0))) | length' "$cut"/L*/simulation.json) >= 1"
    same_results "$whole" "$cut"
    assert test -s "$cut/report.html" -a -s "$cut/fits.csv"
}

small_study
killed_until_done canonical "${study[@]}" --set problem.L=4,6,8 --set simulation.measurements=2000
assert test -s "$tmp/canonical-cut/L8/series.npy"

pin_fast
killed_until_done multicanonical "$MUCA_BENCH" simulate configs/simulate-muca.yaml "${variant[@]}" \
    --set problem.L=4,6,8 --set simulation.target_error=none --set simulation.production=4e7 \
    --set problem.walkers=256
assert test -s "$tmp/multicanonical-cut/L8/jackknife.npy"
