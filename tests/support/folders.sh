# shellcheck shell=bash
# For tests of which files survive a command. Source it after lib.sh.

# plant FOLDER NAME...: write files of the user's. assert_planted FOLDER NAME...: they are there.
plant() {
    local name
    for name in "${@:2}"; do
        mkdir -p "$(dirname "$1/$name")"
        echo "my own $name" >"$1/$name"
    done
}

assert_planted() {
    local name
    for name in "${@:2}"; do
        assert_equal "my own $name" "$(cat "$1/$name")"
    done
}

assert_nothing_aside() {
    assert test ! -e "$1/set-aside-1"
}

# checksums FOLDER: of all its files.
checksums() {
    (cd "$1" && find . -type f -exec sha256sum {} + | sort)
}

# without_gnuplot COMMAND...: run it where gnuplot cannot be found, which is much quicker.
without_gnuplot() {
    PATH=/nonexistent "$@"
}
