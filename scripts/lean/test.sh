#!/usr/bin/env bash
# Tests the checker in Lean: its axioms, true wins, and forgeries of each.
# Usage: test.sh PARLOUR
set -euo pipefail
export PARLOUR=$1
project=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

lake --dir "$project" build
(cd "$project" && lake env lean Axioms.lean) | tee axioms.txt
grep --quiet --fixed-strings "depends on axioms: [propext, Classical.choice, Quot.sound]" axioms.txt
# Each of these would let the program differ from what the theorem is about.
if grep --recursive --include '*.lean' --exclude-dir .lake -wE 'sorry|axiom|unsafe|partial|extern|implemented_by|native_decide' "$project"; then
    exit 1
fi

# Usage: is_refused SED_SCRIPT
is_refused() {
    sed "$1" win.txt >forged.txt
    local status=0
    "$project/.lake/build/bin/referee" forged.txt 2>refusal.txt || status=$?
    cat refusal.txt
    [[ $status == 1 ]] && grep --quiet "no win is shown" refusal.txt
}

# Usage: try CERTIFICATE WINNER OTHER_RULES, where that sed script names a game that he does not win
try() {
    "$project/check.sh" "$1" | tee accepted.txt
    grep --quiet "accepted: the $2 player" accepted.txt
    "$PARLOUR" export "$1" --lean --out win.txt
    is_refused '2s/first/second/; t; 2s/second/first/'
    is_refused "$3"
    is_refused "$(wc -l <win.txt)d"
    is_refused '4~2d'
}

# Usage: solved GAME WINNER OTHER_RULES
solved() {
    "$PARLOUR" solve "$1" --certificate win.cert >/dev/null
    try win.cert "$2" "$3"
}

solved nim:heaps=3-4-5 first '3s/.*/1-4-5/'
solved nim:heaps=1-1-1-1,misere=true first '1s/true/false/'
solved daisy:petals=13 second '3s/x/./'
solved hex:size=4 first '3s/.*/x...............:o/'
solved hex:size=3x4 second '1s/3x4/4x3/'
try "$project/../../results/published/advanced-teeko.cert" first '1s/58/44/'

# This certificate rests on Grundy values.
printf '[[claim]]\ngame = "daisy:petals=13"\nwinner = "second"\n' >daisy.toml
"$PARLOUR" verify daisy.toml --out proofs >/dev/null
try proofs/certificates/*.cert second '3s/x/./'
