. "$ROOT/tests/remote/inputs/prelude.sh"
# By proof alone, as beside a real GPU. The matrix goes once, and again after each change.
export OMP_TARGET_OFFLOAD=mandatory SPLIFT_WATCH=off
build --offload resident.c -DN=20000
for changes in 3 0; do
    ./plain $changes >expected
    prints_expected ./lifted $changes
    ran_away device MXFV
    [ "$(counted MXFV inspections)" = $((changes + 1)) ]
done
# x and z go out, and x and y come back.
[ "$(counted . moved)" = $((4 * 20000 * 8)) ]

lifted lifted gcc --offload --reassociate -O1 resident.c -DN=20000
./lifted >out
paste expected out | head -200 | xargs printf '%.17g %.17g\n' >pairs
awk '{ d = $1 - $2; bad += d * d > 1e-14; other += d != 0 } END { exit bad || !other || NR != 200 }' pairs
