# The program itself knows its commands, flags, operations and parameters.
function __warplight_words
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    $words[1] --complete $words[2..] "$typed" 2>/dev/null
end

complete --command warplight --arguments '(__warplight_words)'
complete --command warplight --condition 'test (count (commandline -poc)) -gt 1; and __warplight_words | string length -q' --no-files
