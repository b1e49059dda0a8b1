#!/bin/bash
# Prints order.ld, the linker script that puts the commonly used functions side by side.
#
#     cli/order.sh CAIRN SCRIPT... > cli/order.ld
#
# CAIRN is a release build, and each SCRIPT is a typical program, of which the first seconds count. It needs valgrind.
set -euo pipefail
export LC_ALL=C
cairn=$1
shift
profile=$(mktemp)
trap 'rm "$profile"' EXIT

# The symbol of each Rust function that a run calls, after the run's number.
calls() {
    local run=$1
    shift
    timeout 4 valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file="$profile" \
        "$cairn" "$@" > /dev/null || [ $? = 124 ]
    sed -nE "s/^fn=(_(ZN|R)[^']*).*/called $run \1/p" "$profile" | sort -u
}

facts() {
    local run=0 script
    nm --print-size --radix=d --defined-only "$cairn" | awk '$3 ~ /^[tT]$/ { print "size", $2 + 0, $4 }'
    calls 0 -e '1 + 1'
    for script in "$@"; do calls $((++run)) "$script"; done
}

# Adds a pattern for the symbol, without the parts that change from build to build. One may so cover several functions.
patterns() {
    sed -E -e 's/ (_ZN.*17h)[0-9a-f]{16}E.*/& \1/' -e 's/ (_R[^.]*)(\..*)?$/& \1/' |
        awk '{ gsub(/Cs[0-9a-zA-Z]{8,12}_/, "Cs*_", $4); gsub(/B[0-9a-zA-Z]{1,2}_/, "B*_", $4); print }'
}

# Start-up comes first, and then what the most scripts call, so that those of the same scripts are together. A pattern
# that covers much code which nothing calls would push the others apart, and goes last.
ranked() {
    awk '$1 == "size" { size[$3] = $2; unused[$4] += $2 }
        $1 == "called" && !seen[$3]++ { unused[$4] -= size[$3] }
        $1 == "called" && !counted[$2, $4]++ { runs[$4] = runs[$4] sprintf("%03d", $2) }
        END { for (it in runs) print (unused[it] > 12000), (runs[it] !~ /^000/), length(runs[it]), runs[it], it }' |
        sort -k1,1n -k2,2n -k3,3nr -k4 | cut -d ' ' -f 5
}

echo '/* Written by order.sh. A name that no longer exists does no harm. */'
echo 'SECTIONS { .text.common : {'
echo '*(.text.main)'
facts "$@" | patterns | ranked | sed 's/.*/*(.text*.&*)/'
echo '} } INSERT BEFORE .text;'
echo '/* Jump tables and small constants, which would lie among the tables of locales. */'
echo 'SECTIONS { .rodata.common : {'
echo '*(.rodata.cst* .rodata.str* .rodata.*_ZN5cairn* .rodata.*cairn_syntax* .rodata.*cairn_regexp* .rodata.*cairn_host*)'
echo '*(.rodata.*boa_* .rodata.*_ZN4core* .rodata.*_ZN3std* .rodata.*_ZN5alloc* .rodata.*_R[INX]*)'
echo '} } INSERT BEFORE .rodata;'
