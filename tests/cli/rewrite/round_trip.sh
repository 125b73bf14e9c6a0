# A rewrite only adds text, builds strictly, is not repeated, and can be undone, however the file was saved.
build_plain
sed 's/$/\r/; s/y = SCALE/\xe9 &/; 1s/^/\xef\xbb\xbf/' product.c | head -c -2 >'saved oddly.c'
for file in product.c 'saved oddly.c'; do
    cp "$file" original
    exits 1 splift rewrite --diff "$file"
    cmp "$file" original
    git apply --whitespace=nowarn out
    exits 1 grep ' $' "$file"
    has "$file" '    __splift_idiom1(/* MXFV */ for (i = 0; i < m->n; i++) {'
    for compiler in gcc clang-19; do
        build_rewritten $compiler -O1 -std=c89 -pedantic-errors -Wall -Wextra -Wshadow -Wcast-qual -Werror \
            -Wno-invalid-utf8 main.c "$file" -o lifted
        runs_fast_as ./lifted ./plain
    done
    exits 0 splift rewrite --diff "$file"
    [ ! -s out ]
    splift rewrite --undo "$file" | cmp - original
done
[ "$(grep -acv $'\r$' 'saved oddly.c')" = 0 ]

# The wrapper leaves such a file alone, and still links it.
splift-cc -I"$ROOT/runtime" main.c product.c -o wrapped
runs_fast_as ./wrapped ./plain
