#!/usr/bin/env bash
# Installs Parlour by Cargo and by pip, from this folder and from a git URL of its last commit, tries
# each command in an empty folder, packages the workspace and tests the plug-in. It builds everything
# six times, so CI leaves it out.
# Usage: try_install.sh [FLAG...], with flags for cargo install, such as --debug.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# In a shared folder, the install from git would only copy the other's binary.
unset CARGO_TARGET_DIR

try() {
    mkdir "$work/$1/empty"
    cd "$work/$1/empty"
    export PARLOUR_CACHE=$work/$1/cache
    ../bin/parlour tournament --json | grep -q '"finished":true'
    test -s results/five-games/report.html
    ../bin/parlour init claims
    ../bin/parlour verify claims.toml
}

cargo install --locked --path "$root/harness/cli" --root "$work/path" "$@"
(try path)
cargo install --locked --git "file://$root" parlour --root "$work/git" "$@"
(try git)
for source in "pip-path=$root" "pip-git=git+file://$root"; do
    python3 -m venv "$work/${source%%=*}"
    "$work/${source%%=*}/bin/pip" install --quiet "${source#*=}"
    (try "${source%%=*}")
done
cargo package --locked --workspace --manifest-path "$root/Cargo.toml"
cargo test --manifest-path "$root/examples/plug-in/Cargo.toml" --target-dir "$work/plug-in"
