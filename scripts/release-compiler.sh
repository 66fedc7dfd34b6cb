#!/usr/bin/env bash
# Usage: release-compiler.sh x86_64|arm64
# Prints the folder, under .tools, from which a Linux package's programs are built. It holds `cc`, a C compiler
# for glibc 2.17, and CUDA 12.0's headers with a libcuda to link against. What is missing is fetched first.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/.tools/release-$1

fail() {
	echo "$*" >&2
	exit 1
}

from_conda() {
	scripts/conda-install.sh "$tools" "$@" cuda-cudart-dev_linux-64 cuda-driver-dev_linux-64 cuda-version=12.0 ||
		fail "The packages need conda-forge's files: check that micromamba, mamba or conda is installed and can reach it."
}

# The last thing to be written, so that a fetch that was cut short starts again.
# It names this checkout, which may have moved, so it is written each time.
write_compiler() {
	printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "$@")" >"$tools/cc"
	chmod +x "$tools/cc"
}

conda_gcc=$tools/bin/x86_64-conda-linux-gnu-gcc

fetch_x86_64() {
	local specs
	from_conda gcc_impl_linux-64=12 sysroot_linux-64=2.17
	# conda's compiler would have the programs look for libraries in this checkout.
	specs=$("$conda_gcc" -print-file-name=specs)
	[[ ! -f $specs ]] || sed -i -E 's/%\{!static:-rpath [^}]*\}//' "$specs"
}

compiler_x86_64() {
	# gorgonia.org/cu names this machine's own folders, so put the old C library ahead of them.
	write_compiler "$conda_gcc" -idirafter /usr/include "-L$("$conda_gcc" -print-sysroot)/usr/lib64"
}

# unpack_desktop FOLDER unpacks Debian's X11 and OpenGL for Arm. apt keeps a state of its own, and installs nothing.
unpack_desktop() {
	local state=$tools/apt archive
	mkdir -p "$state"/{lists,archives}/partial
	touch "$state/status"
	local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
		-o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state")
	# One source without Arm packages fails the update, though the others may hold all that we need.
	"${apt[@]}" update || true
	"${apt[@]}" install -y --download-only --no-install-recommends libgl-dev libx{11,cursor,randr,inerama,i,xf86vm}-dev ||
		fail "apt's sources have no arm64 packages. Debian's do; on Ubuntu, add its ports archive for arm64."
	for archive in "$state"/archives/*.deb; do
		dpkg-deb --extract "$archive" "$1"
	done
	rm -rf "$state"
}

# stub_libcuda replaces the x86-64 libcuda by an Arm one with the same names. It is only ever linked against.
stub_libcuda() {
	local library=$tools/targets/x86_64-linux/lib/stubs/libcuda.so source
	source=$(nm --dynamic --defined-only "$library" | awk '$3 ~ /^cu/ { print "void " $3 "(void) {}" }')
	rm "$library" # it is a hard link into conda's cache
	aarch64-linux-gnu-gcc -shared -nostdlib -Wl,-soname,libcuda.so.1 -o "$library" -x c - <<<"$source"
}

fetch_arm64() {
	from_conda sysroot_linux-aarch64=2.17
	unpack_desktop "$tools/desktop" >&2
	stub_libcuda
}

compiler_arm64() {
	local glibc=$tools/aarch64-conda-linux-gnu/sysroot desktop=$tools/desktop
	# Debian's compiler would use its own C library, whatever the sysroot. The desktop's libraries are only linked
	# against, so what they in turn need is left to the machine that runs the program.
	write_compiler aarch64-linux-gnu-gcc --sysroot="$glibc" -nostdinc -static-libgcc \
		-isystem "$(aarch64-linux-gnu-gcc -print-file-name=include)" -isystem "$glibc/usr/include" \
		-idirafter "$desktop/usr/include" -idirafter /usr/include \
		"-B$glibc/usr/lib64" "-L$glibc/usr/lib64" "-L$desktop/usr/lib/aarch64-linux-gnu" -Wl,--allow-shlib-undefined
}

[[ $(uname -sm) == "Linux x86_64" ]] || fail "The packages are built on x86-64 Linux. Elsewhere, use: make install"
[[ $1 == x86_64 || $1 == arm64 ]] || fail "There is no package for $1: give x86_64 or arm64."
[[ -x $tools/cc ]] || "fetch_$1"
"compiler_$1"
echo "$tools"
