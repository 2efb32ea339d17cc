#!/usr/bin/env bash
# Runs tests on the two ends of what the client supports: the newest Python, and the oldest SQLite.
# Its arguments are pytest's. It needs Linux and micromamba, and keeps what it installs in .versions.
set -euo pipefail
cd "$(dirname "$0")/.."
kept=$PWD/.versions

install() {
    [[ -d $kept/$1 ]] || micromamba create -y -q -p "$kept/$1" -c conda-forge "${@:2}"
}

# Python links to calls that an old SQLite lacks, and the client makes none of them. So the
# library that it was built with is loaded too, behind the old one.
with_sqlite() {
    install "sqlite-$1" --no-deps "sqlite=$1"
    local module own
    module=$(.venv/bin/python -c 'import _sqlite3; print(_sqlite3.__file__)')
    own=$(ldd "$module" | awk '/libsqlite3/ {print $3}')
    LD_PRELOAD="$kept/sqlite-$1/lib/libsqlite3.so.0 $own" "${@:2}"
}

install python python=3.14
make "$kept/venv/.tools" PYTHON="$kept/python/bin/python" VENV="$kept/venv"
"$kept/venv/bin/pytest" "$@"

make .venv/.tools
with_sqlite 3.34.0 .venv/bin/pytest "$@"
refusal=$(with_sqlite 3.33.0 .venv/bin/auwai index --repo "$(mktemp -d)" 2>&1) && exit 1
grep 'has SQLite 3.33.0, and auwai needs 3.34 or later' <<<"$refusal"
