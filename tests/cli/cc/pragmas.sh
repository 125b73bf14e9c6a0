# A loop keeps its pragmas, and dormant ones stay dormant.
build_plain
sed -i 's|^    for (i = 0|#pragma omp parallel for private(k)\n&|' product.c
splift-cc -O2 main.c product.c -o dormant
runs_fast_as ./dormant ./plain
splift-cc -O2 -fopenmp main.c product.c -o live
runs_as ./live ./plain
lacks stats MXFV
sed -i 's/omp parallel.*/GCC ivdep/' product.c
SPLIFT_LOG=log splift-cc -O2 main.c product.c -o hinted
runs_as ./hinted ./plain
lacks log 'the original stands'
