# Apart and in one command, with gcc and clang, named in each way.
build_plain
SPLIFT_CC=gcc splift-cc -O2 -c main.c product.c
splift cc main.o product.o -o apart
runs_fast_as ./apart ./plain
splift cc clang-19 -O2 -Wall -Werror main.c product.c -o together
runs_fast_as ./together ./plain
splift-cc g++ main.o product.o
runs_fast_as ./a.out ./plain
splift-cc -O2 -flto main.c product.c -o optimised
runs_fast_as ./optimised ./plain
[ -z "$(find . -name '.splift*')" ]
splift cc clang-19 -g -c product.c
has product.o __splift_run
lacks product.o /dev/fd
