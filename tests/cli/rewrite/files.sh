# Links and modes survive, a failed write changes nothing, and a bad file does not stop the others.
mkdir -p src/deep
mv product.c src/deep
cp main.c src
cp src/deep/product.c original
splift rewrite -o copy src -- -I.
has copy/deep/product.c __splift_idiom1
cmp copy/main.c main.c

chmod 640 src/deep/product.c
ln -s src/deep/product.c link.c
exits 2 splift rewrite -o original/below.c link.c
has err 'cannot write'
echo 'int = ;' >bad.c
exits 2 splift rewrite --in-place bad.c link.c
has err 'bad.c:1:5: error'
[ -L link.c ]
[ "$(stat -c %a src/deep/product.c)" = 640 ]
has src/deep/product.c __splift_idiom1
splift rewrite --undo --in-place src
cmp src/deep/product.c original
[ -z "$(find . -name '.splift*')" ]
