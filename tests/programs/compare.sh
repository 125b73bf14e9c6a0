# Functions that build generated programs both ways and compare them. They work in the current folder, and
# need $ROOT and $BUILD.
inputs=$ROOT/tests/programs/inputs

# Policy, threads, instruction set and page tracking.
settings=("test 2 avx512 on" "verify 3 avx2 on" "race 2 portable on" "auto 2 avx512 on" "test 4 portable off"
    "race 3 avx2 off" "test 1 avx2 on" "original 2 avx512 on")

# Linked with the static runtime, these make sure that races are won.
head_start=("$inputs/head_start.c" -Wl,--wrap=__splift_run_race,--wrap=__splift_team_run)

# generate FIRST_SEED CASES
generate() {
    "$BUILD/tests/programs/generate" "$inputs/grammar.txt" "$1" "$2" >cases.c
    cp "$inputs/world.h" .
    [ -f world.o ] || gcc -O2 -frounding-math -c "$inputs/world.c"
}

# rewritten OUTPUT COMPILER ARGS...: builds sources that splift rewrite has edited.
rewritten() {
    "${@:2}" -o "$1" -I"$ROOT/runtime" "$BUILD/runtime/libsplift.a" -lgomp -lm
}

# lifted OUTPUT COMPILER ARGS...: fails too where splift cc has fallen back on the original.
lifted() {
    : >log
    SPLIFT_LOG=log "$BUILD/splift" cc "${@:2}" -o "$1" -lm
    if grep -aE -A20 'did not build|analyser failed|assert' log >&2; then false; fi
}

# under SETTING COMMAND...: appends to the file stats, and fails if the command complains.
under() {
    local policy threads isa watch
    read -r policy threads isa watch <<<"$1"
    SPLIFT_POLICY=$policy OMP_NUM_THREADS=$threads SPLIFT_ISA=$isa SPLIFT_WATCH=$watch SPLIFT_STATS=stats \
        OMP_WAIT_POLICY=passive timeout 60 "${@:2}" 2>complaints && [ ! -s complaints ] && return
    echo "${*:2} failed under '$1'" | cat - complaints | head -30 >&2
    false
}

# agrees COMMAND...: prints what the file expected holds, under every setting.
agrees() {
    local setting status=0
    [ -s expected ]
    for setting in "${settings[@]}"; do
        under "$setting" "$@" >actual || status=1
        cmp -s expected actual && continue
        echo "$* differs under '$setting':" $(diff expected actual | grep -a '^<' | cut -d: -f1 | head -6) >&2
        status=1
    done
    return $status
}

# same_results WAY DATA_SEEDS COMPILER FLAGS...: compares cases.c, built through cc or rewrite, with its plain build.
same_results() {
    "${@:3}" -w -ffp-contract=off cases.c world.o -o plain -lm
    ./plain 1 "$2" >expected
    if [ "$1" = cc ]; then
        lifted lifted "${@:3}" -w cases.c world.o
    else
        "$BUILD/splift" rewrite -o edited.c cases.c -- "${@:4}" 2>/dev/null
        rewritten lifted "${@:3}" -w edited.c world.o
    fi && agrees ./lifted 1 "$2"
}

marked() { grep -n "/\* $1 \*/" "$2" | cut -d: -f1 | sort; }

# runs_as_marked SOURCE: it agrees through cc. Loops marked `runs` ran on the runtime, and none marked `stays`.
runs_as_marked() {
    gcc -O2 "$1" -o plain -lm
    ./plain >expected
    lifted lifted gcc -O2 "$1"
    : >stats
    agrees ./lifted
    grep -v '"fast": 0' stats | sed 's/.*"line": \([0-9]*\).*/\1/' | sort -u >ran
    comm -23 <(marked runs "$1") ran | sed 's/^/did not run: line /' | diff - /dev/null
    comm -12 <(marked stays "$1") ran | sed 's/^/ran: line /' | diff - /dev/null
}

# sites_with COUNTER: how many loops of the file stats have that counter above zero.
sites_with() {
    grep -E "\"$1\": [1-9]" stats | cut -d, -f2,3 | sort -u | wc -l
}

# sanitized COMPILER SANITIZERS ARGS...: builds cases.c and the runtime with them, as the program lifted. The
# kernels, which take minutes to instrument for every instruction set, come from the library as they are.
sanitized() {
    local sources=("$ROOT"/runtime/{.,system,validity,schedule,packed}/*.c)
    "$BUILD/splift" rewrite -o edited.c cases.c 2>/dev/null
    "$1" -O1 -w -fsanitize="$2" -fno-sanitize-recover=all -fopenmp -D_GNU_SOURCE -I"$ROOT" -I"$ROOT/runtime" \
        edited.c "${sources[@]}" "${@:3}" world.o "$BUILD/runtime/libsplift.a" -o lifted -lm
}
