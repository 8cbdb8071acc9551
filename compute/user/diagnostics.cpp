#include "compute/user/diagnostics.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <optional>

#include <fmt/format.h>

#include "compute/core/text/text.hpp"
#include "compute/user/tokens.hpp"

namespace warplight::user {
namespace {

constexpr std::string_view kWarning = "warning: ";

/// Removes `prefix` and the number after it. Gives 0, and removes nothing, if they are not there.
int take_number(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return 0;
  int number = 0;
  const char* end =
      std::from_chars(rest.data() + prefix.size(), rest.data() + rest.size(), number).ptr;
  if (number > 0) rest.remove_prefix(end - rest.data());
  return std::max(number, 0);
}

/// NVRTC writes a place as file(line), and GCC as file:line:column. The column is 0 if unknown.
std::optional<Diagnostic> place_in(std::string_view line) {
  if (!line.starts_with(kUserFile)) return std::nullopt;
  line.remove_prefix(std::string_view(kUserFile).size());
  const int number = line.starts_with('(') ? take_number(line, "(") : take_number(line, ":");
  if (number == 0) return std::nullopt;
  return Diagnostic{number, take_number(line, ":")};
}

/// NVRTC gives the column only by a caret under a copy of the line, which may be cut and indented.
/// That of CUDA 12.0 has no caret, so the word that the message quotes has to do.
int column_under(std::span<const std::string> following, std::string_view own_line,
                 std::string_view message) {
  for (std::size_t i = 1; i < following.size() && !following[i].empty(); ++i) {
    if (trimmed(following[i], " \t") != "^") continue;
    const std::size_t caret = following[i].find('^');
    const std::string_view from_there = trimmed(
        std::string_view(following[i - 1]).substr(std::min(caret, following[i - 1].size())), " \r");
    const std::size_t found =
        trimmed(from_there).empty() ? own_line.size() : own_line.rfind(from_there);
    return found == std::string_view::npos ? 1 : static_cast<int>(found) + 1;
  }
  const std::vector<std::string> parts = split(message, '"');
  for (const Token& token : tokens_of(own_line)) {
    if (parts.size() > 2 && token.text == parts[1]) return static_cast<int>(token.offset) + 1;
  }
  return 1;
}

}  // namespace

std::vector<Diagnostic> read_compiler_log(std::string_view log, std::string_view source) {
  constexpr std::size_t kMost = 20;
  const std::vector<std::string> own =
      split(source.substr(0, source.find_last_not_of(" \t\r\n") + 1), '\n');
  const std::vector<std::string> lines = split(log, '\n');
  const Diagnostic end{std::max(static_cast<int>(own.size()), 1),
                       own.empty() ? 1 : static_cast<int>(own.back().size()) + 1};
  std::vector<Diagnostic> found;
  std::optional<Diagnostic> led_there;
  for (std::size_t i = 0; i < lines.size() && found.size() < kMost; ++i) {
    const std::string& line = lines[i];
    std::optional<Diagnostic> place = place_in(line);
    // An unclosed bracket or a #line of the user's own can lead past their last line.
    const bool is_own = place.has_value();
    if (place && place->line > end.line) place.reset();
    const std::size_t severity = std::min(
        {line.find(": error"), line.find(": fatal error"), line.find(": catastrophic error"),
         line.find(": warning"), line.find("ptxas error"), line.find("ptxas fatal")});
    const std::size_t colon =
        severity == std::string::npos ? severity : line.find(": ", severity + 1);
    if (colon == std::string::npos || line.starts_with(' ')) {
      if (place && line.find("required from") != std::string::npos) led_there = place;
      continue;
    }
    const bool is_warning = line.compare(severity, 9, ": warning") == 0;
    if (is_warning && !is_own) continue;
    Diagnostic diagnostic = place.value_or(led_there.value_or(end));
    diagnostic.message = trimmed(line.substr(colon + 2));
    if (diagnostic.column == 0) {
      diagnostic.column = own.empty() ? 1
                                      : column_under(std::span(lines).subspan(i + 1),
                                                     own[diagnostic.line - 1], diagnostic.message);
    }
    diagnostic.is_warning = is_warning;
    if (std::ranges::count(found, diagnostic) == 0) found.push_back(std::move(diagnostic));
  }
  return found;
}

int spilled_bytes_in(std::string_view log) {
  int total = 0;
  for (const std::string& part : split(log, ',')) {
    std::string_view rest = part;
    const int bytes = take_number(rest, " ");
    if (rest.starts_with(" bytes spill stores")) total += std::min(bytes, INT_MAX - total);
  }
  return total;
}

std::string to_text(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    text +=
        fmt::format("{}line {}, column {}: {}{}", text.empty() ? "" : "\n", diagnostic.line,
                    diagnostic.column, diagnostic.is_warning ? kWarning : "", diagnostic.message);
  }
  return text;
}

std::vector<Diagnostic> diagnostics_in(std::string_view message) {
  std::vector<Diagnostic> found;
  for (const std::string& line : split(message, '\n')) {
    std::string_view rest =
        std::string_view(line).substr(std::min(line.find("line "), line.size()));
    const int number = take_number(rest, "line ");
    const int column = take_number(rest, ", column ");
    if (number == 0 || column == 0 || !rest.starts_with(": ")) continue;
    rest.remove_prefix(2);
    const bool is_warning = rest.starts_with(kWarning);
    found.push_back(
        {number, column, std::string(rest.substr(is_warning ? kWarning.size() : 0)), is_warning});
  }
  return found;
}

}  // namespace warplight::user
