# Where libclang would read the text otherwise than the compiler, the program still prints the same.
cat >records.c <<'E'
#include <stdio.h>
#ifndef NUMBER
#define NUMBER double
#endif
#ifndef WIDTH
#define WIDTH 2
#endif
#ifndef LEADER
#define LEADER int leader
#endif
#ifndef YES
#define YES 1
#endif
#ifndef ORDER
#define ORDER
#endif
#ifndef TARGET
#define TARGET
#endif
typedef NUMBER number;
enum { N = 500, W = WIDTH };
struct three { char bytes[3]; };
struct ORDER record { LEADER; char small; short medium; float value; } records[N];
enum colour { RED, GREEN, BLUE } colours[N];
number x[N], y[N];

TARGET void combine(int n, number *in, number *out)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] * in[i] / 7 + out[i] * W;
}

void weigh(int n, double *out)
{
    for (int i = 0; i < n; i++)
        out[i] = records[i].value * 3 + records[i].small + records[i].medium + colours[i] + YES;
}

int main(void)
{
    static double z[N];
    for (volatile int i = 0; i < N; i++) {
        records[i].small = i, records[i].medium = i, records[i].value = i / 3.0, colours[i] = i % 3;
        x[i] = (number)i / 3, y[i] = i;
    }
    combine(N, x, y);
    weigh(N, z);
    for (int i = 0; i < N; i++)
        printf("%a %a\n", (double)y[i], z[i]);
}
E
# agrees LOOPS-THAT-RAN-FAST COMPILER FLAGS...
agrees() {
    "${@:2}" -O1 -w records.c -o plain
    splift-cc "${@:2}" -O1 -w records.c -o lifted
    runs_as ./lifted ./plain
    [ "$(grep -E '"fast": ?[1-9]' stats | wc -l)" = "$1" ]
}
agrees 2 cc -funsigned-char -fshort-enums -fno-short-enums -mms-bitfields -mno-ms-bitfields '-DLEADER=int a : 3'
agrees 2 clang-19 -fshort-enums -fshort-wchar -mms-bitfields '-DLEADER=int a : 3'
agrees 1 cc -DNUMBER=_Decimal64
agrees 0 cc '-DLEADER=_Atomic struct three a'
agrees 0 cc '-DORDER=__attribute__((scalar_storage_order("big-endian")))'
agrees 0 cc '-DWIDTH=_Generic((_Float32)0, float: 2, default: 3)'
agrees 1 cc '-DTARGET=__attribute__((target("fpmath=387")))'
agrees 0 cc '-DTARGET=__attribute__((optimize("fast-math")))'
agrees 0 clang-19 '-DTARGET=_Pragma("clang fp reciprocal(on)")'

# A flag that splift cannot see.
printf '#!/bin/sh\nexec cc -funsigned-char "$@"\n' >unsigned
chmod +x unsigned
agrees 0 ./unsigned
printf '#!/bin/sh\nexec clang-19 -std=gnu23 "$@"\n' >newer
chmod +x newer
agrees 2 ./newer '-DLEADER=bool a' -DYES=true
