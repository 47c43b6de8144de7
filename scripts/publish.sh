#!/usr/bin/env bash
# Regenerates results/published from its claims.
# Usage: publish.sh            rewrite all but the longest results, with the release build
#        publish.sh --long     rewrite those too
#        publish.sh --check PARLOUR
#                              change nothing; fail unless the quick claims hold and the strategies, tables,
#                              certificates, tournament and tuning are what this build makes or accepts
set -euo pipefail
cd "$(dirname "$0")/.."
published=$PWD/results/published
scripts=$PWD/scripts
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PARLOUR_CACHE=$work/cache

write_repeatable_results() {
    python3 "$scripts/holt_strategies.py" "$1/strategies"
    "$parlour" table teeko:patterns=58 --strategy --symmetry --out "$1/strategies/advanced-teeko.csv"
    "$parlour" table strand --strategy --out "$1/strategies/strand-patience.csv"
    "$parlour" table weighing --out "$1/tables/twelve-stones.txt"
    "$parlour" table nim --out "$1/tables/nim.csv"
    "$parlour" table daisy --symmetry --out "$1/tables/daisy.csv"
    "$parlour" table daisy:misere=true --symmetry --out "$1/tables/daisy-misere.csv"
    "$parlour" table teeko:patterns=58 --depth 2 --symmetry --out "$1/tables/advanced-teeko-openings.csv"
    "$parlour" tournament --out "$work/run" >/dev/null
    mkdir -p "$1/five-games"
    cp "$work"/run/{standings.csv,crosstable.csv,grading.csv,plots/ratings.svg,plots/mistakes-teeko.svg} "$1/five-games"
    "$parlour" tune "$published/tuning.toml" --confirm --out "$work/tuned" >/dev/null
    mkdir -p "$1/tuning"
    cp "$work"/tuned/{tuning.csv,plots/tune-c.svg,sprt/differences.csv} "$1/tuning"
}

if [[ ${1:-} == --check ]]; then
    parlour=$2
    write_repeatable_results "$work"
    diff -r "$work/strategies" "$published/strategies"
    diff -r "$work/tables" "$published/tables"
    diff -r "$work/five-games" "$published/five-games"
    diff -r "$work/tuning" "$published/tuning"
    "$parlour" check "$published/advanced-teeko.cert" --game teeko:patterns=58
    "$parlour" verify "$published"/claims/{boards,daisy,hex,nim,octal,sprouts,teeko}.toml --out "$work" | tail -n 2
    "$parlour" verify "$published"/claims/{codes,dudeney,holt-puzzles,morra,weighing}.toml --out "$work/puzzles" | tail -n 2
    "$parlour" verify "$published"/claims/{domino-frame,{dudeney,holt}-arrangements}.toml --out "$work/arrangements" | tail -n 2
    "$parlour" verify "$published"/claims/{dudeney,hex,octal,sprouts,weighing}.toml --certificates "$work" | tail -n 1

    # A reader written from the format's documentation alone must agree with ours.
    "$parlour" table teeko:patterns=58 --out "$work/teeko.table"
    found=$(python3 "$scripts/read_table.py" "$work/teeko.table" ............x............:o x...o.xo..ox...x...o.....:o)
    "$parlour" solve teeko:patterns=58 --positions <(cut -d ' ' -f 1 <<<"$found") |
        sed -E 's/ .*: (.)[a-z]*( in ([0-9]+).*)?/ \1\3/' | diff - <(echo "$found")
    exit
fi

if [[ $# -gt 0 && $* != --long ]]; then
    echo "usage: publish.sh [--long | --check PARLOUR]" >&2
    exit 2
fi

# Usage: write_verdicts FILE ARGUMENTS...
write_verdicts() {
    "$parlour" verify "${@:2}" --out "$work/$1"
    cp "$work/$1/summary.md" "$published/$1"
    rm -r "${work:?}/$1"
}

cargo build --release --bin parlour
parlour=$PWD/target/release/parlour
write_repeatable_results "$published"
"$parlour" solve teeko:patterns=58 --certificate "$published/advanced-teeko.cert"
for size in {1..7}; do
    "$parlour" table "hex:size=$size" --out "$published/pictures/hex-$size-openings.svg"
done
"$parlour" table teeko:patterns=58 --out "$published/pictures/advanced-teeko-openings.svg"
"$parlour" table teeko --picture distances --out "$published/pictures/teeko-distances.svg"
"$parlour" table weighing --out "$published/pictures/twelve-stones.svg"
"$parlour" table nim --out "$published/explorers/nim.html"
"$parlour" table weighing --out "$published/explorers/twelve-stones.html"
"$parlour" grundy 0.77 --out "$published/pictures/kayles.svg"
short=() long=()
for claims in "$published"/claims/*.toml; do
    case ${claims##*/} in
    hex-8.toml | six-by-six.toml | sprouts-large.toml) long+=("$claims") ;;
    *) short+=("$claims") ;;
    esac
done
write_verdicts verdicts.md "${short[@]}"

if [[ $# -gt 0 ]]; then
    # Without a time limit, the search of 8x8 Hex gives up after a minute.
    write_verdicts verdicts-long.md "${long[@]}" --time-limit 4h
    "$parlour" table hex:size=8 --time-limit 4h --out "$published/pictures/hex-8-openings.svg"
fi
