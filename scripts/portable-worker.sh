#!/usr/bin/env bash
# Usage: portable-worker.sh OUTPUT
# Builds the worker for as many x86-64 servers as can be: against CUDA 12.0's
# headers and an old C library, whatever this machine has.
set -euo pipefail
cd "$(dirname "$0")/.."

output=$1
newest_glibc=2.28
tools=$PWD/.tools/release
compiler=$tools/bin/x86_64-conda-linux-gnu-gcc

fail() {
	echo "$*" >&2
	rm -f "$output"
	exit 1
}

[[ $(uname -sm) == "Linux x86_64" ]] || fail "The packages are built on x86-64 Linux. Elsewhere, use: make install"
[[ -x $compiler ]] ||
	scripts/conda-install.sh "$tools" gcc_impl_linux-64=12 sysroot_linux-64=2.17 \
		cuda-cudart-dev_linux-64 cuda-driver-dev_linux-64 cuda-version=12.0 ||
	fail "The portable worker needs conda-forge's compiler: check that micromamba, mamba or conda is installed and can reach it."

# conda's compiler would have the worker look for libraries in this checkout.
specs=$("$compiler" -print-file-name=specs)
[[ ! -f $specs ]] || sed -i -E 's/%\{!static:-rpath [^}]*\}//' "$specs"

# gorgonia.org/cu names this machine's own folders, so put the old C library ahead of them.
old_first="-idirafter /usr/include '-L$("$compiler" -print-sysroot)/usr/lib64'"
CUDA_HOME=$tools CC="'$compiler' $old_first" GOAMD64=v1 scripts/with-cuda.sh \
	go build -tags cuda -trimpath -ldflags='-s -w' -o "$output" ./gpu/cmd/syncscope-worker

linking=$(LC_ALL=C "${compiler%gcc}readelf" --dynamic --version-info "$output")
needed=$(grep -oP 'GLIBC_\K[0-9.]+' <<<"$linking" | sort -V | tail -n 1)
printf '%s\n' "$needed" "$newest_glibc" | sort -C -V || fail "The worker needs glibc $needed, and the limit is $newest_glibc."
if grep -E 'RPATH|RUNPATH|BIND_NOW' <<<"$linking" >&2; then
	fail "The worker must have no library path of its own, and must bind lazily."
fi
echo "The portable worker needs glibc $needed."
