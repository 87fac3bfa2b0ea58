# shellcheck shell=bash
# For tests that open a report in a browser. Source it after lib.sh.

# browse FILE: load a page with no name resolving, and leave its DOM in $out. Without Chromium, the
# test ends as skipped.
# shellcheck disable=SC2154
browse() {
    local browser flags=()
    browser=$(command -v "${CHROMIUM:-chromium}" || command -v chromium-browser) ||
        skip "Chromium is not installed"
    ((EUID != 0)) || flags=(--no-sandbox)
    HOME=$tmp run 0 "$browser" --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync "${flags[@]}" \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$tmp/profile" --dump-dom "file://$1"
}
