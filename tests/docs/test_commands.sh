#!/usr/bin/env bash
# docs/commands.md has the commands and options that --help has, and no others.
# shellcheck disable=SC2016 # the backquotes are Markdown's
source tests/support/lib.sh
page=docs/commands.md

flags() {
    { grep -oE '(^|[ `])--?[A-Za-z][a-z-]*' || true; } | tr -d ' `' | sort -u | xargs
}

run 0 "$MUCA_BENCH" --help
commands=$(sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p' "$out" | xargs)
assert_has "$out" "  tune "
assert_equal "$commands" "$(sed -nE 's/^## `(.*)`$/\1/p' $page | xargs)"
assert_equal "$commands" "$(sed -nE 's/^\| \[`([a-z]+)`\]\(#\1\) .*/\1/p' $page | xargs)"

for command in $commands; do
    run 0 "$MUCA_BENCH" "$command" --help
    assert_equal "$command: $(grep '^  -' "$out" | grep -ve --help -e --version |
        sed -E 's/^ +//; s/(=|  ).*//' | flags)" \
        "$command: $(sed -n "/^## \`$command\`/,/^## /p" $page | grep '^| `-' | cut -d'|' -f2 | flags)"
done

run 0 "$MUCA_BENCH" help replay
assert_has "$out" "--strategy"
run 2 "$MUCA_BENCH" --device 0 verify configs/quick.yaml
assert_has "$err" "the command comes first: muca-bench verify --device"

# An option that would have no effect is refused.
run 2 "$MUCA_BENCH" exact 4 --device gpu
assert_has "$err" "exact has no use for --device"
run 2 "$MUCA_BENCH" verify configs/quick.yaml --out "$tmp/unused"
assert_has "$err" "verify has no use for --out"
run 2 "$MUCA_BENCH" devices --set budget=1s
assert_has "$err" "devices has no use for --set"
run 2 "$MUCA_BENCH" report "$tmp" --out ""
assert_has "$err" "--out is empty"
