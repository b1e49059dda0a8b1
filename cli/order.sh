#!/bin/bash
# Prints order.ld, the linker script that puts the commonly used functions side by side.
#
#     cli/order.sh CAIRN SCRIPT... > cli/order.ld
#
# CAIRN is a release build, and each SCRIPT is a typical short program. It needs valgrind.
set -euo pipefail
cairn=$1
shift
profile=$(mktemp)
trap 'rm "$profile"' EXIT

# The name of each Rust function that a run calls, without the parts that change from build to build.
functions() {
    valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file="$profile" \
        "$cairn" "$@" > /dev/null
    sed -nE -e 's/^fn=(_ZN.*17h)[0-9a-f]{16}E.*/\1/p' -e 's/^fn=(_R.*Cs)[0-9a-zA-Z]+_([^.'\'']*).*/\1*_\2/p' "$profile" |
        sed -E 's/Cs[0-9a-zA-Z]{8,12}_/Cs*_/g; s/B[0-9a-zA-Z]{1,2}_/B*_/g'
}

# Nearly every program uses much of these modules, so they go in whole.
modules=(_ZN5cairn2vm _ZN5cairn5cells _ZN5cairn8compiler _ZN5cairn8bytecode _ZN12cairn_syntax _ZN12cairn_regexp
    _ZN10boa_parser '_ZN*$LT$boa_parser..parser')
first=$(functions -e '1 + 1' | sort -u)
common=$(for script in "$@"; do functions "$script"; done | sort -u | grep -vxF "$first" |
    grep -v -f <(printf '^%s\n' "${modules[@]/\*/.*}"))

echo '/* Written by order.sh. A name that no longer exists does no harm. */'
echo 'SECTIONS { .text.common : {'
echo '*(.text.main)'
sed 's/.*/*(.text*.&*)/' <<< "$first"
printf '*(.text.%s*)\n' "${modules[@]}"
sed 's/.*/*(.text*.&*)/' <<< "$common"
echo '} } INSERT BEFORE .text;'
