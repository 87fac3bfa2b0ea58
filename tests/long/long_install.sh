#!/usr/bin/env bash
# From the source package, and from a clone: build, install, delete the source, and run the main job
# as an ordinary user. It takes the last commit. BUDGET=30s shortens the job.
source tests/support/installed.sh
need git jq
[[ -e .git ]] || skip "this is no git checkout"
unset MAKEFLAGS MAKELEVEL BUILD PROGRAM

as_user=()
if ((EUID == 0)); then
    need setpriv
    as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    # The test runner's own folders are closed to others.
    place=$(mktemp -d -p /var/tmp)
    leftovers+=("$place")
    chmod 755 "$place"
else
    place=$tmp
fi

# install_and_run NAME: from the source in $tmp/NAME.
install_and_run() {
    local prefix=$place/$1-prefix home=$place/$1-home
    run 0 make -C "$tmp/$1" -j"$(nproc)" install PREFIX="$prefix"
    rm -rf "${tmp:?}/$1"
    mkdir -m 777 "$home"
    (
        cd "$home"
        run 0 "${as_user[@]}" env -i HOME="$home" PATH="$prefix/bin:/usr/bin:/bin" \
            ${OCL_ICD_VENDORS:+OCL_ICD_VENDORS="$OCL_ICD_VENDORS"} \
            muca-bench configs/amd.yaml ${BUDGET:+--set budget="$BUDGET"}
    )
    cat "$out"
    assert_has "$err" "the one that comes with muca-bench is used"
    assert_equal "8 16 32 64" "$(jq -rs '[.[] | select(.type == "verdict" and .winner != null).job] as $won
        | [.[] | select(.type == "job" and (.job | IN($won[]))).problem.L // empty] | join(" ")' \
        "$home/results/amd/journal.jsonl")"
    assert test -s "$home/results/amd/report.html"
    assert test -n "$(find "$home/results/amd/best.csv" ! -user root)"
    ! have gnuplot || assert test -s "$home/results/amd/figures/scaling.svg"
}

git clone --quiet "file://$PWD" "$tmp/clone"
run 0 make -C "$tmp/clone" dist
tar -xzf "$tmp"/clone/muca-bench-*.tar.gz -C "$tmp"
mv "$tmp"/muca-bench-* "$tmp/package"
assert test ! -e "$tmp/package/.git"

install_and_run package
install_and_run clone
