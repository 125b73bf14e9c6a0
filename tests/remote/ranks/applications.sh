. "$ROOT/tests/remote/inputs/prelude.sh"
for app in cg:MXFV pagerank:VMXF gccg:MESH_GATHER covariance:SYRK; do
    build_app --mpi "${app%:*}"
    for ranks in 1 2 3 4 6; do
        prints_expected on $ranks ./lifted
        ran_away mpi "${app#*:}"
    done
done
prints_expected ./lifted
lacks stats '"mpi"'
