# Sourced by the other scripts. build TARGET configures and builds the release preset, or the one
# that WARPLIGHT_PRESET names, in $build_folder. It prints to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${WARPLIGHT_PRESET:-release}
build_folder=$root/build/$preset
source "$root/scripts/packages.sh"

# Some toolkits come without nvJPEG, which NVIDIA also publishes as a wheel.
fetch_nvjpeg() {
  local nvcc wheel=nvidia-nvjpeg==13.*
  nvcc=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v nvcc) || return 0
  [[ -d $root/build/nvjpeg || -f $(dirname "$(readlink -f "$nvcc")")/../include/nvjpeg.h ]] && return
  [[ $("$nvcc" --version) == *"release 12."* ]] && wheel=nvidia-nvjpeg-cu12
  mkdir -p "$root/build/nvjpeg"
  PIP_ROOT_USER_ACTION=ignore /usr/bin/python3 -m pip install --quiet --no-deps --target "$root/build/nvjpeg" "$wheel" >&2 ||
    echo "nvJPEG could not be fetched, so batch will decode JPEG on the CPU. Remove build/nvjpeg to try again." >&2
}

# Ubuntu 22.04 has an older CMake and GCC than the build needs. It offers a newer GCC, and PyPI a CMake.
renew_tools() {
  local own=$root/build/cmake/cmake/data/bin
  if [[ ! -d $own && $(cmake --version) =~ version\ 3\.([0-9]+) ]] && ((BASH_REMATCH[1] < 25)); then
    PIP_ROOT_USER_ACTION=ignore /usr/bin/python3 -m pip install --quiet --target "$root/build/cmake" 'cmake==3.*' >&2
  fi
  [[ -d $own ]] && PATH=$own:$PATH
  if [[ -z ${CXX:-} ]] && (($(g++ -dumpversion | cut -d. -f1) < 12)); then
    install_packages newer-compiler
    export CC=gcc-12 CXX=g++-12 CUDAHOSTCXX=g++-12
  fi
}

configure() {
  local cache=$build_folder/CMakeCache.txt
  renew_tools
  fetch_nvjpeg
  # A build without CUDA is configured every time, so that it notices a newly installed toolkit.
  if [[ -f $build_folder/build.ninja && -z ${WARPLIGHT_WERROR:-}${tools:-} ]] && grep -q '^CMAKE_CUDA_COMPILER:' "$cache"; then
    return
  fi
  cmake -S "$root" --preset "$preset" --log-level=NOTICE ${WARPLIGHT_WERROR:+"-DWARPLIGHT_WERROR=$WARPLIGHT_WERROR"} \
    ${tools:+"-DWARPLIGHT_PYTHON=$tools/bin/python"} >&2
}

# Sets $tools to a Python environment with requirements.txt, for which the module is then built.
install_python_tools() {
  tools=$root/build/python-tools
  cmp -s "$root/scripts/requirements.txt" "$tools/requirements.txt" && return
  /usr/bin/python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet -r "$root/scripts/requirements.txt" >&2
  cp "$root/scripts/requirements.txt" "$tools"
}

# A compiler takes up to 1.5 GB.
jobs_that_fit() {
  awk -v cores="$(nproc)" '/^MemTotal:/ { fit = int($2 / 1.5e6); print (fit < 1 ? 1 : fit < cores ? fit : cores) }' /proc/meminfo
}

build() {
  configure
  [[ -f $build_folder/warplight ]] ||
    echo "The first build takes about $(((22 + $(nproc) - 1) / $(nproc) + 1)) minutes here. Later starts take a second." >&2
  NINJA_STATUS='[%p, %e s] ' cmake --build "$build_folder" --parallel "$(jobs_that_fit)" --target "$1" >&2
}
