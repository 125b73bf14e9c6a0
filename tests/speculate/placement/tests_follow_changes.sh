. "$ROOT/tests/speculate/inputs/prelude.sh"
for use in SCATTER 'scatter(n, x, ix, y)'; do
    scatter RANDOM "$use" 'ix[step] = ix[n - step]'
    [ "$tests" -ge 5 ]
    [ "$tests" -le 10 ]
done
