# Archer tells the sanitizer how OpenMP synchronises.
. "$ROOT/tests/programs/compare.sh"
generate 500 50
gcc -O1 -w cases.c world.o -o plain -lm
./plain 1 2 >expected
sanitized clang-19 thread "${head_start[@]}"
export OMP_TOOL_LIBRARIES=$(llvm-config-19 --libdir)/libarcher.so TSAN_OPTIONS=ignore_noninstrumented_modules=1
settings=("test 3 avx2 on" "race 2 portable off" "race 3 avx512 on")
agrees ./lifted 1 2
[ "$(sites_with fast)" -ge 35 ]
[ "$(sites_with races_won)" -ge 1 ]
