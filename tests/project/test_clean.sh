#!/usr/bin/env bash
# make takes the names of what it writes and deletes from its command line, never the environment.
source tests/support/lib.sh
need make

mkdir -p "$tmp"/{tree/build,builds}
cp --parents Makefile install.mk engine/parallel/mpi/mpi.mk engine/base/version.h tests/tests.mk \
    tests/fuzz/fuzz.mk "$tmp/tree"
touch "$tmp"/{tree/muca-bench,builds/mine,solver}
cd "$tmp/tree"
unset MAKEFLAGS
export MPICC=''

BUILD=$tmp/builds PROGRAM=$tmp/solver run 0 make clean
assert test -e "$tmp/builds/mine" -a -e "$tmp/solver"
assert test ! -e build -a ! -e muca-bench

run 2 make clean PROGRAM="$tmp/builds"
assert test -e "$tmp/builds/mine"
run 0 make clean BUILD="$tmp/builds" PROGRAM="$tmp/solver"
assert test ! -e "$tmp/builds" -a ! -e "$tmp/solver"

# Only the usual variables, and those of docs/install.md, have defaults that yield to the environment.
assert_equal "BINDIR CFLAGS DOCDIR INCLUDEDIR LIBDIR MANDIR OPENCL_LIBS PKG_CONFIG PREFIX RANDOM123" \
    "$(find . -type f -exec sed -n 's/ *?=.*//p' {} + | LC_ALL=C sort | xargs)"
