# The assembler may fuse a multiplication and an addition unless they name their rounding.
ptx=$BUILD/tests/offload/kernels.ptx
has "$ptx" '.target sm_90'
awk '/\.(entry|func)/ { is_fused = /multiply_fused/ } !is_fused' "$ptx" >exact
for size in 32 64; do
    for operation in add sub mul div; do
        has exact "$operation.rn.f$size"
        lacks exact "$operation.f$size"
    done
    lacks exact "fma.rn.f$size"
    has "$ptx" "fma.rn.f$size"
done
lacks exact .ftz
