# shellcheck shell=bash
# What the scripts share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(getconf _NPROCESSORS_ONLN)

# shellcheck disable=SC2034 # for the scripts that source this file
build_packages=(gcc libc6-dev make cmake pkg-config libgsl-dev libjansson-dev gnuplot-nox fonts-dejavu-core)

# Where dpkg cannot say, a program or a pkg-config file shows that a package's contents are there.
has_package() {
    case $1 in
    gnuplot-nox) command -v gnuplot >/dev/null && return ;;
    esac
    if command -v dpkg-query >/dev/null; then
        [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
        return
    fi
    case $1 in
    libgsl-dev | libjansson-dev | libcriterion-dev)
        local name=${1#lib}
        pkg-config --exists "${name%-dev}" 2>/dev/null
        ;;
    gcc) command -v cc >/dev/null ;;
    lib* | fonts-*) true ;; # CMake names these if they are missing
    *) command -v "${1%-nox}" >/dev/null ;;
    esac
}

# Installs those of the given Debian packages that are missing. Without apt, or the right to use it, names them.
need_packages() {
    local missing=() package as_root=()
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    ((EUID == 0)) || as_root=(sudo)
    if ! command -v apt-get >/dev/null || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
        echo "Install these packages (Debian's names), and run this again: ${missing[*]}" >&2
        exit 3
    fi
    echo "Installing ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update >&2 || echo "Some package lists could not be fetched; trying the ones at hand." >&2
    if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null; then
        echo "Could not install these packages: ${missing[*]}" >&2
        exit 3
    fi
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || printf '%s\n' "$output" >&2
    return "$status"
}

# build_project FOLDER TARGET [CMAKE_OPTION...]
build_project() {
    local folder=$1 target=$2
    shift 2
    [[ -e $folder/CMakeCache.txt ]] || echo "Building in $folder; the first time takes a minute or two." >&2
    quietly cmake -S "$root" -B "$folder" "$@"
    quietly cmake --build "$folder" --parallel "$cores" --target "$target"
}

# build_program TARGET [CMAKE_OPTION...]: in build/, and without asking for Criterion.
build_program() {
    local options=("${@:2}")
    [[ -e $root/build/CMakeCache.txt ]] && has_package libcriterion-dev || options+=(-DBUILD_TESTING=OFF)
    build_project "$root/build" "$1" "${options[@]}"
}

clang_version() {
    need_packages clang
    clang -dumpversion | cut -d. -f1
}

# With clang, ASan and UBSan, in build/sanitized. One SIMD width shows the faults of all, in a quarter of the time.
# AVX2 is the narrowest that has pipelined kernels.
build_sanitized() {
    local isa=neon
    [[ $(uname -m) != x86_64 ]] || isa=sse2
    if grep -qsw avx2 /proc/cpuinfo; then isa=avx2; fi
    need_packages "${build_packages[@]}" libcriterion-dev "libclang-rt-$(clang_version)-dev" libomp-dev
    build_project "$root/build/sanitized" all -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DSTEPBENCH_ISAS=$isa \
        -DCMAKE_C_FLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all" -DSTEPBENCH_INSTALL=OFF \
        -DSTEPBENCH_WERROR=ON -DSTEPBENCH_FUZZERS=ON -DSTEPBENCH_PEERS=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
}
