# Every loop of the grammar twice. Each family must really have run on the runtime.
. "$ROOT/tests/programs/compare.sh"
generate 0 100
same_results cc 3 gcc -O2
grep -v '"fast": 0' stats >fast
for concept in VGATHER VSCATTER VXAADDSV VXSUM VXDOTV VXMAXLOC VMAP VDOT MXFV VMXF SPMV_SYM SPMV_COO SPMV_ELL \
    SPMV_LIST SPMM TRSV_ROW TRSV_COL GAUSS_SEIDEL HISTOGRAM MESH_GATHER MESH_SCATTER; do
    has fast "\"$concept\""
done
[ "$(sites_with fast)" -ge 80 ]
[ "$(sites_with packed)" -ge 15 ]
[ "$(sites_with races)" -ge 15 ]
[ "$(sites_with refreshes)" -ge 10 ]
