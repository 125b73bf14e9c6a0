# Unbraced branches, labels, macros, two loops on a line, and #line.
for name in statement_context line_numbers; do
    cp "$ROOT/corpus/traps/$name.c" .
    cc -O1 $name.c -o plain -lm
    splift rewrite --in-place --only MXFV,VMXF,VGATHER,VXSUM $name.c
    build_rewritten cc -O1 $name.c -o lifted -lm
    runs_fast_as ./lifted ./plain
done
