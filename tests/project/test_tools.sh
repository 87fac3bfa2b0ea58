#!/usr/bin/env bash
# tools/setup, on a mock of apt, and the test runner.
source tests/support/lib.sh

# script PATH BODY
script() {
    mkdir -p "${1%/*}"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

clone="$tmp/a clone"
mkdir -p "$clone/tools" "$clone/configs"
cp tools/setup "$clone/tools"
script "$tmp/bin/apt-get" "echo \"\$*\" >>'$tmp/apt.log'"
script "$tmp/bin/apt-cache" "cat '$tmp/offered'"
printf '%s\n' lib{jansson,yaml,cmocka}-dev pocl-opencl-icd >"$tmp/offered"
script "$tmp/bin/sudo" 'exec "$@"'
script "$tmp/bin/make" "echo built"
# shellcheck disable=SC2016
script "$tmp/bin/pkg-config" 'test "$2" != jansson && test "$2" != cmocka'

# setup_with DEVICES_STATUS ARGUMENT...
setup_with() {
    script "$clone/muca-bench" "test \"\$1\" != devices || exit $1; echo \"ran \$*\""
    : >"$tmp/apt.log"
    PKG_CONFIG=pkg-config PATH=$tmp/bin:$PATH run 0 env -C "$clone" tools/setup "${@:2}"
}

setup_with 0 run
assert_equal "ran configs/amd.yaml" "$(cat "$out")"
assert_matches "$err" "installing.* libjansson-dev"
assert_matches "$tmp/apt.log" "install.* libjansson-dev"
assert_lacks "$tmp/apt.log" libyaml-dev
assert_lacks "$tmp/apt.log" pocl

setup_with 1 run configs/quick.yaml --dry-run
assert_equal "ran configs/quick.yaml --dry-run" "$(cat "$out")"
assert_has "$tmp/apt.log" pocl-opencl-icd
run 2 tools/setup

# The clone has no AMD compiler. Each release has its own names for one, and may lack a package.
printf '%s\n' rocm-device-libs clang-{14,15,16} >>"$tmp/offered"
setup_with 0 lint
assert_matches "$tmp/apt.log" "install.* libjansson-dev.* rocm-device-libs clang-15"
printf '%s\n' libcmocka-dev rocm-device-libs-{9,17} clang-{9,17,19} >"$tmp/offered"
setup_with 0 lint
assert_matches "$tmp/apt.log" "install.* libcmocka-dev rocm-device-libs-17 clang-17$"
assert_lacks "$tmp/apt.log" libjansson-dev
assert_has "$err" "apt has no package libjansson-dev"
: >"$tmp/offered"
setup_with 0 build
assert_lacks "$tmp/apt.log" install

script "$tmp/passes" "echo chatter; echo 'skipped: a part'"
script "$tmp/skips" "exit 77"
script "$tmp/fails" "echo the cause; exit 1"
script "$tmp/hangs" "exec sleep 600"
VERBOSE='' run 0 tests/run "$tmp/passes" "$tmp/skips"
assert_equal "1 passed, 0 failed, 1 skipped" "$(tail -n 1 "$out")"
assert_has "$out" "skipped: a part"
assert_lacks "$out" chatter
run 1 tests/run "$tmp/fails" "$tmp/passes" "$tmp/absent"
assert_equal "1 passed, 2 failed, 0 skipped" "$(tail -n 1 "$out")"
assert_has "$out" "the cause"
TEST_TIMEOUT=0.2 run 1 tests/run "$tmp/hangs"
