. "$ROOT/tests/speculate/inputs/prelude.sh"
for change in 'alias[step] = 2 * N' 'repeat_first(ix, n - step)' 'hidden(ix, n - step)' 'memset(ix + step, 0, 40)' \
    'through_bytes((unsigned char *)(ix + 9 * step), 9)' 'sscanf("17", "%d", ix + n - step)'; do
    scatter RANDOM SCATTER "$change"
    [ "$tests" -ge 5 ]
done
