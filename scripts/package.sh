#!/usr/bin/env bash
# Usage: package.sh linux|windows
# Writes one system's archive into dist/. The Makefile first builds what it takes from bin/.
set -euo pipefail
cd "$(dirname "$0")/.."

name=syncscope-$(sed -n 's/^Version = "\(.*\)"/\1/p' FyneApp.toml)-$1-x86_64
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p dist
worker=bin/portable/syncscope-worker

if [[ $1 == linux ]]; then
	# Not -trimpath: it would compile the OpenGL driver anew.
	go build -ldflags='-s -w' -o "$work/syncscope" .
	CGO_ENABLED=0 go build -ldflags='-s -w' -o "$work/syncscope-cli" ./app/cli/cmd/syncscope-cli
	scripts/stage.sh "$work/$name" "$work"/syncscope{,-cli} "$worker"
	archive=$name.tar.gz
	tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "$work/$archive" "$name"
else
	# A console program, so that a shell waits for its commands and shows what they print.
	echo 'GLFW_ICON ICON "scripts/packaging/syncscope.ico"' | x86_64-w64-mingw32-windres -O coff -o "$work/icon.o"
	CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc \
		go build -trimpath -ldflags="-s -w '-extldflags=$work/icon.o'" -o "$work/syncscope.exe" .
	scripts/stage.sh "$work/$name" "$work/syncscope.exe" "$worker"
	archive=$name.zip
	(cd "$work" && zip -qr "$archive" "$name")
fi
mv "$work/$archive" dist/
echo "Wrote dist/$archive"
