exits 2 splift cc --mpi --offload -c product.c
has err '--mpi and --offload exclude each other'
exits 127 splift cc no-such-compiler -c product.c
has err 'cannot run no-such-compiler'

# splift as its own compiler.
SPLIFT_CC=splift-cc splift-cc splift-cc -c main.c
mkdir bin
ln -s "$BUILD/splift-cc" bin/cc
PATH="$PWD/bin:$PATH" exits 2 splift-cc -c main.c
has err 'leads back to splift'

# An output that is also an input.
cc -c main.c
cp main.o kept.o
exits 1 splift-cc main.o product.c -o ./main.o
cmp main.o kept.o
