#!/usr/bin/env bash
# make install and uninstall, the shipped configs, the man page, and what the library exports.
source tests/support/installed.sh
version=$("$MUCA_BENCH" --version)
version=${version##* }
assert_matches CITATION.cff "^version: $version\$"

# shellcheck disable=SC2088
run 2 installing install PREFIX='~/local' DESTDIR="$tmp/refused"
assert_has "$err" "must be full paths"
assert test ! -e "$tmp/refused"

stage="$tmp/a stage" prefix="/opt/muca bench"
root=$stage$prefix
mkdir -p "$root/bin"
touch "$root/bin/another-program"
(umask 077 && run 0 installing install DESTDIR="$stage" PREFIX="$prefix")
assert_equal "" "$(find "$root"/{lib,include,share} "$root/bin/muca-bench" ! -type l ! -perm -004)"
assert_equal "" "$(grep -rlF "$stage" "$stage" || true)"
assert_has "$root/share/doc/muca-bench/LICENSE" "The muca-bench authors"
assert_has "$root/share/doc/muca-bench/LICENSE.Random123" "D. E. Shaw Research"
export PKG_CONFIG_PATH=$root/lib/pkgconfig
assert_equal "$version" "$(pkg-config --modversion muca-bench)"
assert_equal '-I/opt/muca\ bench/include' "$(pkg-config --cflags muca-bench | sed 's/ *$//')"

# It runs from any folder, on the shipped config unless there is one of that name.
mkdir "$tmp/elsewhere"
(
    cd "$tmp/elsewhere"
    run 0 "$root/bin/muca-bench" configs/amd.yaml --dry-run --device cpu
    assert_has "$err" "no configs/amd.yaml here, so the one that comes with muca-bench is used"
    assert_has "$out" "L=64"
    run 2 "$root/bin/muca-bench" configs/amdd.yaml
    assert_has "$err" "Did you mean configs/amd.yaml?"
    run 2 "$root/bin/muca-bench" variants/ising2d.yaml
    assert_has "$err" "no such file"

    mkdir configs
    ln -s nowhere configs/amd.yaml
    run 2 "$root/bin/muca-bench" configs/amd.yaml --dry-run
    rm configs/amd.yaml
    printf 'workload: muca-ising2d\nproblem: {L: 6}\n' >configs/amd.yaml
    run 0 "$root/bin/muca-bench" configs/amd.yaml --dry-run --device cpu
    assert_lacks "$err" "comes with muca-bench"
    assert_has "$out" "L=6:"
)

page=$root/share/man/man1/muca-bench.1
if have groff; then
    run 0 groff -man -ww -Tascii -P-cbou "$page"
    assert test ! -s "$err"
    for words in "muca-bench $version" "muca-bench simulate CONFIG" "--fail-slower=5%" "-L, --size=L"; do
        assert_has "$out" "$words"
    done
else
    skip_part "groff is not installed"
fi

# The library exports what its header declares, and can neither print nor exit.
if have nm && [[ $(uname) == Linux ]]; then
    declared=$(grep -E '^[a-z]' "$root/include/muca-bench.h" | grep -v ^typedef |
        grep -oE 'muca_[a-z]+\(' | tr -d '(' | sort)
    assert_equal "$declared" "$(nm -D --defined-only "$root/lib/libmuca-bench.so" | cut -d' ' -f3 | sort)"
    nm -D --undefined-only "$root/lib/libmuca-bench.so" | sed 's/.* //; s/@.*//' >"$tmp/imported"
    assert_has "$tmp/imported" clBuildProgram
    assert_equal "" "$(grep -xE '(__)?v?printf(_chk)?|puts|putchar|perror|stdout|stderr|g_print(err)?|g_log|_?exit|sigaction|signal|MPI_.*' \
        "$tmp/imported" || true)"
fi

touch "$root/share/doc/muca-bench/configs/mine.yaml"
run 0 installing uninstall DESTDIR="$stage" PREFIX="$prefix"
assert_equal "./bin/another-program ./share/doc/muca-bench/configs/mine.yaml" \
    "$(cd "$root" && find . ! -type d | sort | xargs)"
