#include "runtime/simd/kernels.h"

extern const Kernels __splift_portable_4, __splift_avx2_4, __splift_avx512_4;
extern const Kernels __splift_portable_8, __splift_avx2_8, __splift_avx512_8;

const Kernels *kernels_for(int real_size)
{
    static const Kernels *const tables[][2] = {[ISA_PORTABLE] = {&__splift_portable_4, &__splift_portable_8},
                                               [ISA_AVX2] = {&__splift_avx2_4, &__splift_avx2_8},
                                               [ISA_AVX512] = {&__splift_avx512_4, &__splift_avx512_8}};
    return tables[settings.isa][real_size == 8];
}
