# counts PROGRAM CONCEPT: prints the "tests", "fast" and "packed" of that concept's site, with no page tracking.
counts() {
    SPLIFT_WATCH=off runs_as "$1" ./plain
    grep "\"$2\"" stats | sed -E 's/.*"fast": ([0-9]+).*"packed": ([0-9]+).*"tests": ([0-9]+).*/\3 \1 \2/' >counts
    read -r tests fast packed <counts
}

# scatter SETUP USE CHANGE
scatter() {
    set -- -O2 -w -DSETUP="$1" -DUSE="$2" -DCHANGE="$3" "$ROOT/tests/speculate/inputs/scatter.c"
    cc "$@" -o plain
    splift cc "$@" -o lifted
    counts ./lifted VXAADDSV
    [ "$fast" = 100 ]
}
