#pragma once

// The command line described as data, for the manual page and for completion.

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

}  // namespace warplight::cli
