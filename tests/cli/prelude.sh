# Every script starts in an empty folder that holds copies of inputs/, with the tools of $BUILD on the path.
# `! command` does not stop a script under set -e, so what must fail goes through `exits` or `lacks`.
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
set -E
trap 'echo "$BASH_SOURCE:$LINENO: $BASH_COMMAND (called from line ${BASH_LINENO[*]})" >&2' ERR
cd "$folder"
cp "$ROOT"/tests/cli/inputs/* .
unset "${!SPLIFT_@}" CC CFLAGS LDFLAGS MAKEFLAGS
export PATH="$BUILD:$PATH" LC_ALL=C.UTF-8 OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive

# exits STATUS COMMAND...: leaves the command's output in the files out and err.
exits() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    [ "$status" = "$1" ] || { cat err >&2 && false; }
}

# has FILE TEXT, lacks FILE TEXT
has() {
    grep -aqF -- "$2" "$1" || { head -c 3000 "$1" >&2 && false; }
}
lacks() {
    local status=0
    grep -aqF -- "$2" "$1" || status=$?
    [ "$status" = 1 ]
}

# runs_as PROGRAM REFERENCE: both print the same. The first leaves its statistics in the file stats.
runs_as() {
    : >stats
    SPLIFT_POLICY=test SPLIFT_STATS=stats "$1" >actual
    "$2" >expected
    [ -s expected ]
    cmp actual expected
}

# The same, and the product ran on the runtime.
runs_fast_as() {
    runs_as "$@"
    grep MXFV stats | grep -qE '"fast": ?[1-9]'
}

build_plain() {
    cc -O2 "$@" main.c product.c -o plain
}

# build_rewritten COMPILER ARGS...
build_rewritten() {
    "$@" $(PKG_CONFIG_PATH="$BUILD/meson-uninstalled" pkg-config --cflags --libs splift) -Wl,-rpath,"$BUILD/runtime"
}
