#!/usr/bin/env bash
# Has the checker in Lean check the win that a certificate claims.
# Usage: check.sh CERTIFICATE [--number N]
# It needs `lake` on the PATH, and `parlour` there or in $PARLOUR.
set -euo pipefail
[[ $# -gt 0 ]] || { echo "usage: $0 CERTIFICATE [--number N]" >&2 && exit 2; }
project=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

lake --dir "$project" --quiet build >&2
"${PARLOUR:-parlour}" export --lean --out "$work/win.txt" "$@" >/dev/null
"$project/.lake/build/bin/referee" "$work/win.txt"
