#pragma once

// The command line described as data, for the manual page and for completion.

#include <span>
#include <string>
#include <vector>

namespace warplight::cli {

struct FlagHelp {
  std::vector<std::string> names;  ///< With their dashes; for an operand, the one name in capitals.
  std::string value;               ///< What follows it, such as "DIR"; empty for a switch.
  std::string summary;
  bool is_operand = false;
};

struct CommandHelp {
  std::string name;  ///< Empty for the window.
  std::string summary;
  std::vector<FlagHelp> flags;
};

/// What parse_options accepts. The window comes first.
std::vector<CommandHelp> describe_commands();

/// What the last of `words` could become, given those before it. They are without the program's
/// name. With no answer, the shell offers files.
std::vector<std::string> completions(std::span<const std::string> words);

/// warplight(1), in roff.
std::string manual_page();

}  // namespace warplight::cli
