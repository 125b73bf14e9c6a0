. "$ROOT/tests/programs/compare.sh"

marked() {
    grep -n "/\* $1 \*/" "$2" | cut -d: -f1 | sort
}

# planned EXECUTION FILE FLAGS...: the lines of the loops that would run so.
planned() {
    splift report --format=json "$2" -- "${@:3}" |
        awk -v how="\"execution\": \"$1" '/^   "line":/ { line = $2 + 0 } $0 ~ how { print line }' | sort
}

# keeps_its_bits FILE EXECUTION FLAGS...: the marked loops, and no others, run so, with the original's results.
keeps_its_bits() {
    local file=$ROOT/tests/dense/inputs/$1 flags=(-O2 -frounding-math "${@:3}")
    marked kernel "$file" >wanted
    planned "$2" "$file" "${flags[@]}" | diff wanted -
    cc "${flags[@]}" "$file" -o plain -lm
    ./plain >expected
    lifted lifted gcc "${flags[@]}" -Wall -Werror -Wno-unknown-pragmas "$file"
    agrees ./lifted
    grep -E '"fast": [1-9]' stats | sed -E 's/.*"line": ([0-9]+).*/\1/' | sort -u | comm -23 wanted - | diff /dev/null -
}
