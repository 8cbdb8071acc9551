# The program itself knows its commands, flags, operations and parameters.
_warplight() {
  # Bash would split a step at each : and =, so the words are taken from the line.
  local line=${COMP_LINE:0:COMP_POINT} words
  read -a words <<<"$line"
  [[ $line == *[^\\]' ' ]] && words+=('')
  local whole=${words[-1]}
  mapfile -t COMPREPLY < <("$1" --complete "${words[@]:1}" 2>/dev/null)
  COMPREPLY=("${COMPREPLY[@]#"${whole%"$2"}"}")

  # A step may go on after its name or a value.
  [[ ${words[-2]} == --op ]] && compopt -o nospace
  # The first word may be a file as well as a command.
  if ((${#words[@]} == 2 && ${#COMPREPLY[@]} > 0)) && [[ $whole != *:* ]]; then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
  fi
  return 0
}
complete -o default -F _warplight warplight
