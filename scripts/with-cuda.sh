#!/usr/bin/env bash
# Usage: with-cuda.sh COMMAND...
# Runs a command with the cgo flags that the code behind the cuda tag needs.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
folders=$("$repository/scripts/find-cuda.sh")
{ read -r headers; read -r library; } <<<"$folders"

# Our cuda.h comes first and includes the toolkit's. Binding must be lazy:
# go-nvml leaves its symbols unresolved until it has loaded NVML itself.
# It also wraps every deprecated NVML call, which would print pages of warnings.
export CGO_ENABLED=1
export CGO_CFLAGS="-O2 -g -Wno-deprecated-declarations \"-I$repository/gpu/cuda/include\" \"-I$headers\""
export CGO_LDFLAGS="\"-L$library\" -Wl,-z,lazy"
exec "$@"
