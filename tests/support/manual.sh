# shellcheck shell=bash
# The manual's pages and their examples.

pages() {
    find . -name '*.md' -not -path './build/*' -not -path './results/*' | sort
}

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

# examples FILE: the commands of a shell block that use muca-bench or its results, one on a line.
# Those that install or build are left out.
examples() {
    sed -e :more -e '/\\$/{N; s/\\\n//; b more' -e '}' "$1" |
        sed -nE 's|\./muca-bench |muca-bench |
            /^(muca-bench|oclgrind|mpirun|gnuplot|jq|cd results|\.\/my-program)\b/p'
}
