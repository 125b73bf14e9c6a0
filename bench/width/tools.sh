# Rows for the tool's own time on corpus/apps: report against gcc -fsyntax-only, and splift cc against cc.
# Usage: tools.sh REGEX
set -eu
pattern=$1

# The best of three runs, in microseconds.
microseconds() {
    for _ in 1 2 3; do
        start=$(date +%s%N)
        "$@" >/dev/null
        echo $((($(date +%s%N) - start) / 1000))
    done | sort -n | head -1
}

# row NAME PEER 'THEIR COMMAND' 'OUR COMMAND'
row() {
    echo "$1" | grep -qP -e "$pattern" || return 0
    # shellcheck disable=SC2086
    awk -v name="$1" -v peer="$2" -v theirs="$(microseconds $3)" -v ours="$(microseconds $4)" 'BEGIN {
        printf "%5.2f  %-34s %5d %-6s %8.1f %5.2f\n", theirs / ours, name, 1, peer, theirs / 1000, theirs / ours }'
}

for app in corpus/apps/*; do
    sources=$(find "$app" -name '*.c')
    build="-O2 $sources -o build/bench/width/app -lm"
    row "report ${app##*/}" syntax "cc -fsyntax-only $sources" "build/splift report $sources"
    row "build ${app##*/}" O2 "cc $build" "build/splift cc $build"
done
