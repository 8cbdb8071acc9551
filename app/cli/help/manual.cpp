#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "app/cli/help/help.hpp"

namespace warplight::cli {
namespace {

using Entry = std::pair<const char*, const char*>;

constexpr std::array<Entry, 3> kExamples = {{
    {"warplight sample:coffee --op gaussian:sigma=3 --op sobel", "Open two steps in the window."},
    {"warplight run photo.jpg --op resize:scale=0.5 -o small.png", "Halve a photograph."},
    {"warplight bench --op poisson:size=1000 --op cg", "Time a solver on the GPU and the CPU."},
}};

constexpr std::array<Entry, 3> kStatuses = {
    {{"0", "The work is done."}, {"1", "The work failed."}, {"2", "The call was wrong."}}};

constexpr std::array<Entry, 3> kVariables = {{
    {"WARPLIGHT_GPU_MEMORY_MB", "Caps the GPU memory that is used."},
    {"WARPLIGHT_HOST_MEMORY_MB", "Caps the host memory that data may take."},
    {"WARPLIGHT_INTEROP", "With 0, the window copies its picture through host memory."},
}};

constexpr std::array<Entry, 2> kFiles = {{
    {"~/.config/warplight", "The layout, the theme and the recent files."},
    {"~/.local/share/warplight", "Autosaved sessions and pasted data."},
}};

/// A plain hyphen would be set as one that cannot be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char letter : text)
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  return escaped;
}

std::string item(std::string_view bold, std::string_view italic, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", roff(bold), italic.empty() ? "" : " ",
                     roff(italic), roff(text));
}

std::string section(const char* title, std::span<const Entry> entries) {
  std::string text = fmt::format(".SH {}\n", title);
  for (const auto& [name, meaning] : entries) text += item(name, "", meaning);
  return text;
}

std::string title_of(const CommandHelp& command) {
  return command.name.empty() ? "warplight" : "warplight " + command.name;
}

}  // namespace

std::string manual_page() {
  const std::vector<CommandHelp> commands = describe_commands();
  std::string page = ".TH WARPLIGHT 1 \"\" \"warplight " WARPLIGHT_VERSION
                     "\" \"User Commands\"\n.SH NAME\n"
                     "warplight \\- run CUDA kernels on images and matrices, and time them\n"
                     ".SH SYNOPSIS\n";
  for (const CommandHelp& command : commands) {
    const auto operand = std::ranges::find_if(command.flags, &FlagHelp::is_operand);
    page += fmt::format(
        "\\fB{}\\fR{} [\\fIOPTIONS\\fR]\n.br\n", title_of(command),
        operand != command.flags.end() ? fmt::format(" [\\fI{}\\fR]", operand->names.front()) : "");
  }
  page +=
      ".SH DESCRIPTION\n" +
      roff(
          "Warplight chains operations on an image, a matrix, a table or a graph, and gives the "
          "time of each kernel beside that of the CPU. Without an NVIDIA GPU, everything runs "
          "on the CPU.\n.PP\n"
          "Each --op adds a step. Its SPEC is name or name:key=value,key=value, and "
          "\"warplight ops\" lists the names. Every step also takes variant=, as=, in=, with= "
          "and take=.\n.SH COMMANDS\n");
  for (const CommandHelp& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", title_of(command), roff(command.summary));
    for (const FlagHelp& flag : command.flags)
      page += item(fmt::format("{}", fmt::join(flag.names, ", ")), flag.value, flag.summary);
  }
  return page + section("EXAMPLES", kExamples) + section("EXIT STATUS", kStatuses) +
         section("ENVIRONMENT", kVariables) + section("FILES", kFiles) +
         ".SH SEE ALSO\nThe manual, which is installed in share/doc/warplight.\n";
}

}  // namespace warplight::cli
