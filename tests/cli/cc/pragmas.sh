# A loop keeps its pragmas, and dormant ones stay dormant.
build_plain
sed -i 's|^    for (i = 0|#pragma omp parallel for private(k)\n#pragma GCC ivdep\n&|' product.c
splift-cc -O2 main.c product.c -o dormant
runs_fast_as ./dormant ./plain
sed -i /ivdep/d product.c
splift-cc -O2 -fopenmp main.c product.c -o live
runs_as ./live ./plain
lacks stats MXFV
