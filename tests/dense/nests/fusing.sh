source=$ROOT/tests/dense/inputs/fused.c
splift cc -O2 "$source" -o exact
[ "$(./exact)" = "0x0p+0 0x0p+0" ]
if grep -qw fma /proc/cpuinfo && grep -qw avx2 /proc/cpuinfo; then
    splift cc -O2 -mfma "$source" -o exact
    [ "$(./exact)" = "0x0p+0 0x0p+0" ]
    [ "$(SPLIFT_POLICY=original ./exact)" = "0x0p+0 0x0p+0" ]
    splift cc --reassociate -O2 "$source" -o fused
    [ "$(./fused)" = "0x1p-60 0x1p-60" ]
    [ "$(SPLIFT_ISA=avx2 ./fused)" = "0x1p-60 0x1p-60" ]
fi
