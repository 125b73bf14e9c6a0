# The runtime reaches a link through archives, thin archives and response files, and stays inside a library.
build_plain
mkdir 'my libs'
splift-cc -O2 -fPIC -c main.c product.c
ar rc 'my libs/libfat.a' product.o
ar rcT 'my libs/libthin.a' product.o
splift-cc main.o -L 'my libs' -lfat -o fat
runs_fast_as ./fat ./plain
printf '%s\r\n' main.o "'my libs/libthin.a'" '-o thin' >arguments
splift-cc @arguments
runs_fast_as ./thin ./plain
splift-cc -shared -Wl,--no-undefined product.o -o libproduct.so
cc main.o "$PWD/libproduct.so" -o shared
runs_fast_as ./shared ./plain
nm -D libproduct.so >symbols
lacks symbols splift
splift-cc -r product.o -o partial.o
splift-cc -static main.o partial.o -o static 2>warnings
runs_fast_as ./static ./plain
