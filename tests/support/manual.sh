# shellcheck shell=bash
# The examples of a page of the manual.

# blocks PAGE FOLDER: write its fenced blocks there, and print a line for each: "sh FILE LINE", or
# "file FILE LINE NAME" for one that follows "<!-- file: NAME -->", or else "LANGUAGE FILE LINE".
blocks() {
    mkdir -p "$2"
    awk -v folder="$2" '
        /^<!-- file: .* -->$/ { name = $3; next }
        /^```/ && path { close(path); path = ""; next }
        /^```/ {
            path = folder "/" NR
            printf "" >path
            language = length($0) > 3 ? substr($0, 4) : "text"
            print (name ? "file" : language), path, NR, name
            name = ""
            next
        }
        path { print >path }' "$1"
}
