#!/usr/bin/env bash
# Prints two lines: the folder of cuda.h and the folder of libcuda.so to link with.
# They come from a CUDA 12 or 13 toolkit, or else from conda-forge into .tools/cuda.
set -euo pipefail
shopt -s nullglob

fetched=$(cd "$(dirname "$0")/.." && pwd)/.tools/cuda

# Exits with the answer if the prefix holds what the worker's build needs.
try() {
	local root library
	for root in "$1"/targets/*-linux "$1"; do
		grep -qsE '^#define CUDA_VERSION +1[23][0-9]{3}\b' "$root/include/cuda.h" || continue
		for library in "$root"/{lib,lib64,lib/*-linux-gnu}/{stubs/,}libcuda.so; do
			if [[ -e $library ]]; then
				printf '%s\n' "$(realpath "$root/include")" "$(realpath "${library%/*}")"
				exit 0
			fi
		done
	done
}

prefixes=(${CUDA_HOME:+"$CUDA_HOME"} ${CUDA_PATH:+"$CUDA_PATH"})
if nvcc=$(command -v nvcc); then
	prefixes+=("$(dirname "$(realpath "$nvcc")")/..")
fi
for prefix in "${prefixes[@]}" /usr/local/cuda /usr/local/cuda-1[23]* /opt/cuda /usr "$fetched"; do
	try "$prefix"
done

platform=linux-64
[[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
# The oldest headers make a worker that runs on the most drivers.
if "$(dirname "$0")/conda-install.sh" "$fetched" "cuda-cudart-dev_$platform" "cuda-driver-dev_$platform" cuda-version=12.0; then
	try "$fetched"
elif (($? != 127)); then
	echo "CUDA's headers could not be fetched. Check the network, or set CUDA_HOME to a CUDA 12 or 13 toolkit, then run: make worker" >&2
	exit 1
fi

echo "Measuring on a GPU needs CUDA's headers. Install micromamba, mamba or conda (no root needed)," >&2
echo "or set CUDA_HOME to a CUDA 12 or 13 toolkit, then run: make worker" >&2
exit 1
