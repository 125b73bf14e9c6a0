# The manual's program builds against an installed tree, and prints the same on any number of ranks.
DESTDIR="$PWD/stage" meson install -C "$BUILD" --no-rebuild --quiet
export PKG_CONFIG_PATH=$(dirname "$(find "$PWD/stage" -name splift-mpi.pc)")
awk '/^```$/ { exit } is_code; /^```c$/ { is_code = 1 }' "$ROOT/docs/mpi.md" >power.c
cc -std=c99 -Wall -Werror power.c $(pkg-config --cflags --libs splift-mpi) -lm -Wl,-rpath,"$PKG_CONFIG_PATH/.." -o power

# All rows add up to 10, which is therefore the largest eigenvalue.
awk -v OFMT=%.17g -v CONVFMT=%.17g 'BEGIN {
    print "%%MatrixMarket matrix coordinate real general\n50 50 150"
    for (i = 1; i <= 50; i++) print i, i, i / 7 "\n" i, i % 50 + 1, 9 - i / 7 "\n" i, i * i % 50 + 1, 1
}' >a.mtx
"$ROOT/tests/mpi/on-ranks" 1 ./power a.mtx >one
"$ROOT/tests/mpi/on-ranks" 3 ./power a.mtx >three
cmp one three
[ "$(printf %.9f "$(cat one)")" = 10.000000000 ]

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(power C)
find_package(MPI REQUIRED)
find_package(splift REQUIRED)
add_executable(power power.c)
target_link_libraries(power splift::mpi m)
END
cmake -B cmake -Dsplift_DIR="$PKG_CONFIG_PATH/../cmake/splift"
cmake --build cmake
gzip -k a.mtx
"$ROOT/tests/mpi/on-ranks" 2 cmake/power a.mtx.gz | cmp - one

head -n 99 a.mtx >short.mtx
exits 4 "$ROOT/tests/mpi/on-ranks" 3 ./power short.mtx
[ "$(grep -c 'short.mtx: it is truncated: there are 97 of 150 entries' err)" = 1 ]
