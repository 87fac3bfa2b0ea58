#!/usr/bin/env bash
# What `make` says of libraries that are missing or too old, and its hold on GLib's newer parts.
source tests/support/lib.sh

# made_up PACKAGE VERSION: pkg-config finds only these.
made_up() {
    printf 'Name: %s\nDescription: made up\nVersion: %s\n' "$1" "$2" >"$tmp/$1.pc"
}

# made_up_gmp MAJOR MINOR PATCH: a header, and no pkg-config file.
made_up_gmp() {
    printf '#define __GNU_MP_VERSION%s %s\n' "" "$1" _MINOR "$2" _PATCHLEVEL "$3" >"$tmp/gmp.h"
}

make_there() {
    MAKEFLAGS='' PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$tmp \
        make -s BUILD="$tmp/build" MPICC= CPPFLAGS="-I$tmp" RANDOM123="$tmp" "$@"
}

made_up glib-2.0 2.54.3
made_up jansson 2.9
made_up hwloc 1.11.9
made_up OpenCL 1.1
made_up cmocka 1.0.1
made_up_gmp 4 3 2
run 2 make_there
assert_has "$err" "GLib 2.54.3 is too old: 2.56 or later is needed"
assert_has "$err" "Jansson 2.9 is too old: 2.11 or later is needed"
assert_has "$err" "hwloc 1.11.9 is too old: 2.1 or later is needed"
assert_has "$err" "OpenCL 1.1 is too old: 1.2 or later is needed"
assert_has "$err" "GMP 4.3.2 is too old: 5.0 or later is needed"
assert_has "$err" "LibYAML is missing, and 0.1.4 or later is needed"
assert_has "$err" "Random123 is missing"
assert_matches "$err" "libhwloc-dev .*hwloc-devel .*libhwloc "
assert_lacks "$err" cmocka
assert_lacks "$out" "CC "
run 2 make_there "$tmp/build/tests/engine/test_text.o" -k
assert_has "$err" "cmocka 1.0.1 is too old: 1.1 or later is needed"
run 2 make_there PKG_CONFIG=absent-pkg-config
assert_has "$err" "absent-pkg-config is missing"

# RHEL 8's versions will do, and so will one whose number sorts wrongly as text.
made_up glib-2.0 2.56.4
made_up jansson 2.11
made_up yaml-0.1 0.1.7
made_up hwloc 2.10.0
made_up OpenCL 2.2
made_up_gmp 6 1 2
mkdir "$tmp/Random123"
touch "$tmp/Random123/philox.h"
run 0 make_there dependencies
# shellcheck disable=SC2016
run 0 make_there --eval 'libraries: ; @echo $(LIBS)' libraries
assert_has "$out" -lgmp
echo '#include <absent.h>' >"$tmp/gmp.h"
run 2 make_there dependencies
assert_has "$err" "GMP is missing"

# compile STATUS STATEMENT: with the Makefile's flags and -Werror.
compile() {
    printf '#include <glib.h>\nint main(void) { %s; return 0; }\n' "$2" >"$tmp/use.c"
    MAKEFLAGS='' run "$1" make -s BUILD="$tmp/build" MPICC= CPPFLAGS=-Werror "$tmp/build/$tmp/use.o"
    rm -rf "$tmp/build"
}

compile 0 'g_free(g_get_current_dir())'
if ! "${PKG_CONFIG:-pkg-config}" --atleast-version=2.64 glib-2.0; then
    skip_part "this GLib lacks the newer parts that must be refused"
    exit
fi
for newer in 'g_free(g_canonicalize_filename("a", NULL))' \
    'GRecMutex m; g_rec_mutex_init(&m); g_rec_mutex_locker_free(g_rec_mutex_locker_new(&m))' \
    '(void)G_SIZEOF_MEMBER(GString, len)'; do
    compile 2 "$newer"
    assert_matches "$err" "[Nn]ot available before"
done
