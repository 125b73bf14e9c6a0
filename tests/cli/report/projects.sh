# A database gives each file its flags and folder; a header's loop is listed once; callees are found in other files.
mkdir -p 'src dir' include build
mv matrix.h include
sed 's/^void/static inline void/; s/product(/shared(/' product.c >include/loop.h
echo '#include <loop.h>' | tee 'src dir/a.c' >'src dir/b.c'
cat >build/compile_commands.json <<END
[{"directory": "$PWD/build", "file": "../src dir/a.c",
  "command": "ccache splift cc --reassociate gcc -I../include -MD -MF a.d -o a.o -c '../src dir/a.c'"},
 {"directory": "$PWD", "file": "src dir/b.c", "arguments": ["splift-cc", "-I", "include", "-c", "src dir/b.c"]},
 {"directory": "$PWD", "file": "c.cpp", "command": "g++ -c c.cpp"}]
END
exits 0 splift report -j2 -p build
has out 'include/loop.h:11:5: remark'
has out '1 idiom in 2 files'
[ ! -e build/a.d ]
exits 2 splift report -p build product.c
has err 'does not compile product.c'

exits 0 splift report "$ROOT/corpus/idioms/accessors" --only MXFV
has out '[MXFV]'
exits 0 splift report "$ROOT/corpus/idioms/accessors/main.c" --only MXFV
lacks out '[MXFV]'

sed 's|y\[i\] = SCALE \* s;|if (s > 9) return; &|' product.c >exit.c
exits 0 splift report --missed exit.c -- -Iinclude
has out 'exit.c:11:5: remark: near miss in product'
has out 'exit.c:15:'
