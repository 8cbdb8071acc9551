# Sourced by the other scripts. install_packages GROUP... installs what is missing from those
# groups of packages.txt.

# One name on each line. A later distribution may fold a package into one that provides its name.
installed_packages() {
  dpkg-query -W -f '${db:Status-Status},${Package},${Provides}\n' |
    sed -n 's/^installed,//p' | tr , '\n' | awk 'NF { print $1 }'
}

is_offered() { [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]; }

install_packages() {
  local list wanted installed missing=() optional=() group package sudo=()
  list=$(dirname "${BASH_SOURCE[0]}")/packages.txt
  wanted=$(for group in "$@"; do
    awk -v header="[$group]" '/^\[/ { inside = $0 == header; next } inside && /^[a-z]/' "$list"
  done)
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. $list names what the build needs." >&2
    return
  fi
  installed=$'\n'$(installed_packages)$'\n'
  while read -r package remark; do
    [[ $installed == *$'\n'$package$'\n'* ]] && continue
    if [[ $remark == optional* ]]; then optional+=("$package"); else missing+=("$package"); fi
  done <<<"$wanted"
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    sudo=(sudo)
  fi
  echo "Asking apt for packages${sudo:+, with sudo}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  for package in "${optional[@]}"; do
    if is_offered "$package"; then missing+=("$package"); fi
  done
  echo "Installing: ${missing[*]}" >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
