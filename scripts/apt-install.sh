#!/usr/bin/env bash
# Usage: apt-install.sh PACKAGE...
# Installs those of the Debian packages that are missing.
set -euo pipefail

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
	echo "There is no apt here. If the next step fails, install your system's equivalents of: $*" >&2
	exit 0
fi

missing=()
for package in "$@"; do
	[[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
if (($(id -u) != 0)); then
	if ! command -v sudo >/dev/null || ! sudo true; then
		echo "Packages are missing. Ask an administrator to run: apt-get install ${missing[*]}" >&2
		echo "Without them, \`make headless\` builds every command but the window." >&2
		exit 1
	fi
	apt=(sudo "${apt[@]}")
fi

echo "Installing ${missing[*]}" >&2
# One unreachable source fails the update, though the others may hold all that we need.
"${apt[@]}" update || true
"${apt[@]}" install -y --no-install-recommends "${missing[@]}"
