#!/usr/bin/env bash
# The names that the manual shows are released, and must stay: commands, flags, config keys, knobs,
# columns, -D options, the library's declarations and the files that users' kernels include.
# `bash tests/docs/test_released_names.sh --add` records the names that are new.
source tests/support/public_names.sh
released=tests/data/released/names.txt

public_names >"$tmp/names"
[[ ${1:-} != --add ]] || LC_ALL=C sort -u -o $released $released "$tmp/names"
LC_ALL=C comm -23 $released "$tmp/names" >"$out"
[[ ! -s $out ]] || fail "these released names are gone"
LC_ALL=C comm -13 $released "$tmp/names" >"$out"
[[ ! -s $out ]] || fail "these names are new. Record them with: bash $0 --add"

run 0 on_pocl "$MUCA_BENCH" verify tests/data/released/includes.yaml
assert_has "$out" "1 ok"
