#compdef warplight
# The program itself knows its commands, flags, operations and parameters.

local -a found suffix
found=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
# A step may go on after its name or a value.
[[ $words[CURRENT-1] == --op ]] && suffix=(-S '')
compadd -Q "${suffix[@]}" -a found
if ((CURRENT == 2 || $#found == 0)); then
  compset -P '*(with|in)='
  _files
fi
