#!/usr/bin/env bash
# `report` on 100,000 candidates with twelve knobs, of twelve devices, takes under 10 s.
source tests/support/lib.sh
source tests/support/journal.sh
need gnuplot

journal "$tmp/run" devices=12 sizes='8 16 32 64' extra=2140 idle_knobs=8
started=${EPOCHREALTIME/,/.}
run 0 bench report "$tmp/run"
seconds=$(LC_ALL=C awk "BEGIN { print ${EPOCHREALTIME/,/.} - $started }")
rows=$(($(wc -l <"$tmp/run/measurements.csv") - 1))
echo "report: $rows rows in $seconds s"
assert_lacks "$err" gnuplot
assert_true "$rows >= 100000 && $seconds < 10"
