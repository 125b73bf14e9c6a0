# Where the compiler may fuse multiply-adds, a replaced loop gives the unfused result under every policy.
. "$ROOT/tests/programs/compare.sh"
grep -qw fma /proc/cpuinfo || exit 0
generate 300 50
same_results cc 1 gcc -O2 -mavx2 -mfma -ffp-contract=off
mv expected unfused
for compiler in gcc clang-19; do
    lifted lifted $compiler -O2 -mavx2 -mfma -w cases.c world.o
    under "original 1 portable off" ./lifted 1 1 >expected
    agrees ./lifted 1 1
    # The loops that are left alone may still be fused.
    [ "$(grep -cxFf unfused expected)" -ge 40 ]
done
