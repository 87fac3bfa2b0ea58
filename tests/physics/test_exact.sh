#!/usr/bin/env bash
# The exact command: published tables, its cache, and bad input.
source tests/support/lib.sh

if [[ -d ../shared/data/exact-dos ]]; then
    for table in ../shared/data/exact-dos/L*.dat; do
        L=${table##*/L}
        run 0 "$MUCA_BENCH" exact "${L%.dat}"
        assert cmp "$table" "$out"
    done
else
    skip_part "../shared/data/exact-dos is absent"
fi

run 0 "$MUCA_BENCH" exact 4 --ln
assert_equal "-32 0.693147180559945" "$(head -n 1 "$out")"
run 0 "$MUCA_BENCH" exact 4
cp "$out" "$tmp/fresh"
assert_has "$out" "0 20524"

# A whole cache is read and left alone. A damaged one is replaced, even if its sum is still 2^N.
cache=$XDG_CACHE_HOME/muca-bench/exact/L4.dat
cp "$cache" "$tmp/whole"
touch -t 200001010000 "$cache"
run 0 "$MUCA_BENCH" exact 4
assert test "$cache" -ot "$tmp/whole"
for damage in 's/^-24 32/-24 33/; s/^24 32/24 31/' '1s/format 1/format 2/' '9,99d'; do
    sed "$damage" "$tmp/whole" >"$cache"
    run 0 "$MUCA_BENCH" exact 4
    assert cmp "$tmp/fresh" "$out"
    assert cmp "$tmp/whole" "$cache"
done

run 0 "$MUCA_BENCH" exact 1000 --beta 0 --beta 0.6
assert_matches "$out" '^0\.6 -1\.909086'

for L in 1 129 4.0 x; do
    run 2 "$MUCA_BENCH" exact "$L"
    assert_has "$err" "from 2 to 128"
done
run 2 "$MUCA_BENCH" exact 4 --beta 0,4
assert_has "$err" "'0,4' is not a number"
