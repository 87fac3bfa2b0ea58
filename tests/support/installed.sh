# shellcheck shell=bash
# For tests of what `make install` installs. Source it in place of lib.sh.
source tests/support/lib.sh
need make pkg-config

# installing TARGET VARIABLE=VALUE...: make that, with the files under test and without building.
installing() {
    MAKEFLAGS='' make -s --old-file=all BUILD="$BUILD" PROGRAM="$MUCA_BENCH" "$@"
}

# build_example PREFIX FOLDER: build the installed example there, as docs/library.md says.
build_example() {
    cp -r "$1/share/doc/muca-bench/examples/blume-capel" "$2"
    MAKEFLAGS='' PKG_CONFIG_PATH=$1/lib/pkgconfig run 0 make -C "$2" \
        CFLAGS='-std=c99 -O2 -Wall -Wextra -Wpedantic -Werror'
}
