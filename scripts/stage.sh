#!/usr/bin/env bash
# Usage: stage.sh FOLDER PROGRAM...
# Makes a new folder of the programs, the manual and the licences. On Linux it
# also gets the desktop entry, the icon and the script that installs them all.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$1
shift
rm -rf "$folder"
mkdir -p "$folder"
cp "$@" "$folder"
cp -r docs "$folder"
[[ ! -f README.md ]] || cp README.md "$folder"
scripts/licences.sh "$@" >"$folder/LICENSES.txt"

if [[ $1 == *.exe ]]; then
	printf '\n======== mingw-w64 runtime ========\n\n' | cat - /usr/share/doc/mingw-w64-common/copyright >>"$folder/LICENSES.txt"
else
	cp scripts/packaging/{install.sh,syncscope.desktop} "$folder"
	cp assets/icon.png "$folder/syncscope.png"
fi
