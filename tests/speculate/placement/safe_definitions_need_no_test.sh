. "$ROOT/tests/speculate/inputs/prelude.sh"
scatter AFFINE SCATTER ''
[ "$tests" = 0 ]
scatter SHUFFLED 'scatter(n, x, ix, y)' 'int t = ix[step]; ix[step] = ix[2]; ix[2] = t'
[ "$tests" = 0 ]
for near_miss in CONSTANT GAPS 'AFFINE; ix[n - 1] = ix[0]'; do
    scatter "$near_miss" SCATTER ''
    [ "$tests" -gt 0 ]
done
