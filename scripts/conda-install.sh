#!/usr/bin/env bash
# Usage: conda-install.sh FOLDER PACKAGE...
# Makes a new environment of conda-forge's packages. Exits with 127 if there is no program to do it.
set -euo pipefail

folder=$1
shift
# A shell that has activated conda or mamba holds a function of that name, and the program in these variables.
for conda in micromamba mamba conda ${MAMBA_EXE:+"$MAMBA_EXE"} ${CONDA_EXE:+"$CONDA_EXE"}; do
	command -v "$conda" >/dev/null || continue
	echo "Fetching from conda-forge with $conda: $*" >&2
	rm -rf "$folder"
	"$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 && exit 0
	rm -rf "$folder"
	exit 1
done
exit 127
