. "$ROOT/tests/remote/inputs/prelude.sh"
export OMP_TARGET_OFFLOAD=mandatory
for app in gccg:MESH_GATHER pagerank:VMXF covariance:SYRK cg:MXFV; do
    build_app --offload "${app%:*}"
    prints_expected ./lifted
    ran_away device "${app#*:}"
done

# With no device, or no room on it, the host runs the loops.
OMP_TARGET_OFFLOAD=disabled prints_expected ./lifted
lacks stats '"device"'
SPLIFT_DEVICE_MEMORY=0 prints_expected ./lifted
lacks stats '"device"'
SPLIFT_DEVICE_MEMORY=1 prints_expected ./lifted
[ "$(counted MXFV away)" = 0 ]
ran_away device VDOT
