. "$ROOT/tests/remote/inputs/prelude.sh"
# Each of the three matrices is larger than the device's memory.
export OMP_TARGET_OFFLOAD=mandatory SPLIFT_DEVICE_MEMORY=1
build --offload dense.c
./plain 403 367 >expected
prints_expected ./lifted 403 367
ran_away device SYRK
ran_away device GEMM

gcc -O1 -DREAL=float dense.c -o plain
./plain 70 33 >expected
splift rewrite --offload -o edited.c dense.c -- -DREAL=float 2>err
gcc -O1 -DREAL=float edited.c -o rewritten -Wl,-rpath,"$BUILD/runtime:$BUILD/runtime/offload" \
    $(PKG_CONFIG_PATH="$BUILD/meson-uninstalled" pkg-config --cflags --libs splift-offload)
prints_expected ./rewritten 70 33
ran_away device GEMM
