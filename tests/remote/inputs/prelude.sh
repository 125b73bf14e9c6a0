. "$ROOT/tests/programs/compare.sh"
cp "$ROOT"/tests/remote/inputs/*.[ch] .
export OMP_NUM_THREADS=1 SPLIFT_POLICY=test SPLIFT_STATS=stats

# build OPTION SOURCE FLAGS...: leaves the programs plain and lifted.
build() {
    gcc -O1 "${@:2}" -o plain -lm
    lifted lifted gcc "$1" -O1 "${@:2}"
}

# build_app OPTION NAME: a program of the corpus, with four steps for its smallest size.
build_app() {
    sed -E 's/steps\[\] = \{[0-9]+/steps[] = {4/' "$ROOT/corpus/apps/$2.c" >app.c
    build "$1" app.c
    ./plain >expected
}

on() {
    timeout 120 "$ROOT/tests/mpi/on-ranks" "$@"
}

# prints_expected COMMAND...: and nothing on stderr. Leaves its statistics in the file stats.
prints_expected() {
    : >stats
    exits 0 "$@"
    [ -s expected ]
    diff expected out >&2
    diff /dev/null err >&2
}

# counted PATTERN COUNTER: adds up a counter over the sites whose statistics match.
counted() {
    grep -E "$1" stats | sed -nE "s/.*\"$2\": ([0-9]+).*/\1/p" | awk '{ sum += $1 } END { print sum + 0 }'
}

# ran_away WHERE CONCEPT: in every call.
ran_away() {
    grep "\"$2\"" stats >sites
    has sites "\"where\": \"$1\""
    [ "$(counted "\"$2\"" away)" = "$(counted "\"$2\"" calls)" ]
}
