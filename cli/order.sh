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
    timeout 3 valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file="$profile" \
        "$cairn" "$@" > /dev/null || [ $? = 124 ]
    sed -nE "s/^fn=(_R[^']*).*/$run \1/p" "$profile"
}

all_calls() {
    local run=0 script
    calls 0 -e '1 + 1'
    for script in "$@"; do calls $((++run)) "$script"; done
}

# Turns each symbol into a pattern, without the hashes and offsets that change from build to build.
patterns() {
    sed -E 's/\.[^ ]*$//; s/Cs[0-9a-zA-Z]{8,12}_/Cs*_/g; s/B[0-9a-zA-Z]{1,2}_/B*_/g'
}

# Start-up comes first, and then what the most scripts call. The functions of the same scripts stay together.
ranked() {
    awk '!counted[$0]++ { runs[$2] = runs[$2] sprintf("%03d", $1) }
        END { for (it in runs) print (runs[it] !~ /^000/), length(runs[it]), runs[it], it }' |
        sort -k1,1n -k2,2nr -k3 | cut -d ' ' -f 4
}

echo '/* Written by order.sh. A name that no longer exists does no harm. */'
echo 'SECTIONS { .text.common : {'
echo '*(.text.main)'
all_calls "$@" | patterns | ranked | sed 's/.*/*(.text*.&*)/'
echo '/* The rest of the core, for which a build without .cargo/config.toml has other names. */'
echo '*(.text._RN*5cairn2vm* .text._RN*5cairn5cells* .text._ZN5cairn2vm* .text._ZN5cairn5cells* .text._ZN5cairn8compiler*)'
echo '*(.text._ZN12cairn_syntax* .text._ZN12cairn_regexp* .text._ZN*boa_parser*)'
echo '} } INSERT BEFORE .text;'
echo '/* Jump tables and small constants, which would lie among the tables of locales. */'
echo 'SECTIONS { .rodata.common : {'
echo '*(.rodata.cst* .rodata.str* .rodata.*5cairn* .rodata.*cairn_[hrs]* .rodata.*boa_* .rodata.*4core* .rodata.*3std*)'
echo '} } INSERT BEFORE .rodata;'
