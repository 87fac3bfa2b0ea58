#!/usr/bin/env bash
# The manual's links within the project lead to a file, and to a heading in it.
source tests/support/lib.sh
source tests/support/manual.sh

links() {
    grep -oE '\]\([^)]+\)' "$1" | sed -E 's/^..(.*).$/\1/; /^[a-z]+:/d'
}

anchors() {
    sed -nE 's/^#+ //p' "$1" | LC_ALL=C tr -cd 'A-Za-z0-9 _\n-' | LC_ALL=C tr 'A-Z ' 'a-z-'
}

count=0
for page in $(pages); do
    while IFS='#' read -r target anchor; do
        target=${page%/*}/${target:-${page##*/}}
        count=$((count + 1))
        [[ -e $target ]] && { [[ -z $anchor ]] || grep -qxFe "$anchor" <(anchors "$target"); } ||
            echo "$page: $target${anchor:+#$anchor}"
    done < <(links "$page")
done >"$out"
assert test $count -gt 100
[[ ! -s $out ]] || fail "these links lead nowhere"
