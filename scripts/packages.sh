# Sourced by the other scripts. install_packages GROUP... installs what is missing from those
# groups of packages.txt.

install_packages() {
  local list wanted missing=() group package sudo=()
  list=$(dirname "${BASH_SOURCE[0]}")/packages.txt
  wanted=$(for group in "$@"; do
    awk -v header="[$group]" '/^\[/ { inside = $0 == header; next } inside && /^[a-z]/' "$list"
  done)
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. $list names what the build needs." >&2
    return
  fi
  for package in $wanted; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    sudo=(sudo)
  fi
  echo "Installing${sudo:+ with sudo}: ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
