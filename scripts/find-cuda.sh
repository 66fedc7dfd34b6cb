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

# A shell that has activated conda or mamba holds a function of that name, and the program in these variables.
for conda in micromamba mamba conda ${MAMBA_EXE:+"$MAMBA_EXE"} ${CONDA_EXE:+"$CONDA_EXE"}; do
	command -v "$conda" >/dev/null || continue
	platform=linux-64
	[[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
	echo "Fetching CUDA's headers from conda-forge into .tools/cuda with $conda" >&2
	rm -rf "$fetched"
	# The oldest headers make a worker that runs on the most drivers.
	if "$conda" create --yes --quiet --prefix "$fetched" --override-channels --channel conda-forge \
		"cuda-cudart-dev_$platform" "cuda-driver-dev_$platform" cuda-version=12.0 >&2; then
		try "$fetched"
	fi
	echo "$conda could not fetch CUDA's headers. Check the network, or set CUDA_HOME to a CUDA 12 or 13 toolkit, then run: make worker" >&2
	exit 1
done

echo "Measuring on a GPU needs CUDA's headers. Install micromamba, mamba or conda (no root needed)," >&2
echo "or set CUDA_HOME to a CUDA 12 or 13 toolkit, then run: make worker" >&2
exit 1
