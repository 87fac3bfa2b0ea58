#!/usr/bin/env bash
# Every reader of journals names damage, reads any line ends, and is quickly done with a wrong file.
source tests/support/lib.sh
source tests/support/journal.sh

journal "$tmp/intact" format=2 sizes='8 16'
intact=$tmp/intact/journal.jsonl
copy=$tmp/copy/journal.jsonl
mkdir "$tmp/copy"
run 0 bench best "$tmp/intact"
assert_lacks "$err" missing
cp "$out" "$tmp/best"

# line_of TEXT: the number of the last line that has it.
line_of() {
    grep -nF -e "$1" "$intact" | tail -n 1 | cut -d: -f1
}
job=$(line_of '{"type":"job","job":3,')
verdict=$(line_of '"type":"verdict"')
winner=$(line_of "\"id\":$(sed -nE "${verdict}s/.*\"winner\":([0-9]+).*/\\1/p" "$intact"),")

# named EDIT LINE CAUSE: after that edit by sed, the readers say so, and still give the other size.
named() {
    sed "$1" "$intact" >"$copy"
    local said="$copy:$2: the journal is damaged, so results may be missing: $3"
    run 0 bench best "$tmp/copy"
    assert_matches "$err" "$said.*Copy the file again"
    assert_has "$out" -DL=8
    run 0 bench export "$tmp/copy"
    assert_matches "$err" "$said"
    run 1 bench compare "$tmp/intact" "$tmp/copy" --fail-slower 5%
    assert_matches "$err" "$said"
    assert_has "$err" "B's journal is damaged"
}
named "${job}s/,.*//" "$job" "it is not JSON at byte 13"
named "${winner}s/status/\\x00/" "$winner" "it holds NUL bytes"
named "${verdict}s/type/typo/" "$verdict" "it has no type"
named "${job}d" '[0-9]+' "no line describes this record's job"
named "${job}s/problem/probIem/" "$job" "this job has no problem"
named "${verdict}d" "$job" "the run finished, but no line has this job's verdict"
named "${winner}s/\"ok\"/\"oj\"/" "$verdict" "no line has a time for this verdict's winner"
named "${winner}d" $((verdict - 1)) "no line has a time for this verdict's winner"
PATH=/nonexistent run 0 bench report "$tmp/copy"
assert_has "$tmp/copy/report.html" "journal.jsonl:$((verdict - 1)): the journal is damaged"

sed '4,$s/^./#/' "$intact" >"$copy"
run 2 bench best "$tmp/copy"
assert_has "$err" "$(($(wc -l <"$intact") - 8)) more places are damaged"
sed '1s/run/ru/' "$intact" >"$copy"
run 2 bench best "$tmp/copy"
assert_matches "$err" "$copy:1: no journal starts here.*damaged"

# A kill is no damage.
head -n "$verdict" "$intact" | head -c -9 >"$copy"
run 0 bench best "$tmp/copy"
assert_has "$err" "the run did not finish"
assert_lacks "$err" damaged

# saved_by COMMAND...: the journal, passed through it, gives the same.
saved_by() {
    "$@" <"$intact" >"$copy"
    run 0 bench best "$tmp/copy"
    assert cmp "$tmp/best" "$out"
    assert_lacks "$err" missing
}
saved_by tr '\n' '\r'
saved_by sed 's/$/\r/'
saved_by sed '1s/^/\xef\xbb\xbf/'
saved_by sed G
saved_by head -c -1
sed "${job}s/,.*//" "$intact" | tr '\n' '\r' >"$copy"
run 0 bench best "$tmp/copy"
assert_has "$err" "$copy:$job: "
iconv -t UTF-16 "$intact" >"$copy"
run 2 bench best "$tmp/copy"
assert_has "$err" "not saved as UTF-8"

# Endless and huge files. The large ones are holes, which take no room.
run 2 bench best /dev/zero
assert_has "$err" "/dev/zero:1: the line is longer than the limit of 64 MiB"
run 2 bench export <(head -n 1 "$intact" && yes)
assert_has "$err" ":2: from here on, more lines are damaged than the limit of 10000"
run 2 bench export <(head -n 1 "$intact" && yes "$(printf '%9999s' '')")
assert_has "$err" "limit of 134217728 bytes for a pipe or a device"
cp "$intact" "$copy"
truncate -s 3G "$copy"
run 2 bench report "$tmp/copy"
assert_has "$err" "limit of 64 MiB"
truncate -s 5G "$copy"
run 2 bench best "$tmp/copy"
assert_has "$err" "limit of 4294967296 bytes"
run 2 bench replay "$copy"
assert_has "$err" "larger than the limit"
