#include "compute/core/operation/step.hpp"

#include <array>
#include <set>

#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight {
namespace {

constexpr std::array<std::pair<std::string_view, std::string Step::*>, 3> kCommonKeys = {
    {{"variant", &Step::variant}, {"take", &Step::take}, {"as", &Step::name}}};

/// Removes and returns the text before the first of `stops`.
std::string_view take_until(std::string_view& rest, std::string_view stops) {
  const std::string_view taken = rest.substr(0, rest.find_first_of(stops));
  rest.remove_prefix(taken.size());
  return trimmed(taken);
}

std::string take_value(std::string_view& rest, std::string_view spec) {
  rest = trimmed(rest);
  if (!rest.starts_with('"')) return std::string(take_until(rest, ","));
  std::string value;
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == '"') {
      rest.remove_prefix(i + 1);
      if (take_until(rest, ",").empty()) return value;
      throw UsageError("{}: a comma must follow the closing quote", spec);
    }
    const bool escaped = rest[i] == '\\' && ++i < rest.size();
    if (i == rest.size()) break;
    value += escaped && rest[i] == 'n' ? '\n' : escaped && rest[i] == 't' ? '\t' : rest[i];
  }
  throw UsageError("{}: a quote is never closed", spec);
}

std::string quoted_if_needed(const std::string& value) {
  if (value.find_first_of(",\"\n\t") == std::string::npos && trimmed(value) == value) return value;
  std::string text = "\"";
  for (const char letter : value) {
    if (letter == '\n' || letter == '\t' || letter == '"' || letter == '\\') text += '\\';
    text += letter == '\n' ? 'n' : letter == '\t' ? 't' : letter;
  }
  return text + '"';
}

}  // namespace

std::string Step::source(const std::string& port) const {
  return sources.contains(port) ? sources.at(port) : "";
}

void assign(Step& step, std::string_view key, std::string value) {
  for (const auto& [name, member] : kCommonKeys) {
    if (name == key) {
      step.*member = std::move(value);
      return;
    }
  }
  (names_a_port(key) ? step.sources : step.settings)[std::string(key)] = std::move(value);
  std::erase_if(step.sources, [](const auto& source) { return source.second.empty(); });
}

Step parse_spec(std::string_view spec) {
  std::string_view rest = spec;
  Step step{.operation = std::string(take_until(rest, ":"))};
  if (step.operation.empty() || step.operation.find_first_of("=, ") != std::string::npos) {
    throw UsageError("\"{}\" is not a step; write name or name:key=value,key=value", spec);
  }
  std::set<std::string_view> seen;
  while (rest.size() > 1) {
    rest.remove_prefix(1);
    const std::string_view key = take_until(rest, "=,");
    if (key.empty() || !rest.starts_with('=')) {
      throw UsageError(
          "{}: expected key=value, but found \"{}\"; put a value with commas in double quotes",
          spec, key);
    }
    if (!seen.insert(key).second) throw UsageError("{}: {} is given twice", spec, key);
    rest.remove_prefix(1);
    assign(step, key, take_value(rest, spec));
  }
  return step;
}

std::string to_spec(const Step& step) {
  std::string spec = step.operation;
  char separator = ':';
  const auto append = [&](std::string_view key, const std::string& value) {
    spec += fmt::format("{}{}={}", std::exchange(separator, ','), key, quoted_if_needed(value));
  };
  for (const auto& [key, value] : step.settings) append(key, value);
  for (const auto& [port, source] : step.sources) append(port, source);
  const Step plain;
  for (const auto& [key, member] : kCommonKeys) {
    if (step.*member != plain.*member) append(key, step.*member);
  }
  return spec;
}

// No path holds a zero byte.
std::string sibling_source(const FileName& file) { return file.path + '\0' + file.part; }

std::optional<FileName> sibling_in(std::string_view source) {
  const std::size_t end = source.find('\0');
  if (end == std::string_view::npos) return std::nullopt;
  return FileName{std::string(source.substr(0, end)), std::string(source.substr(end + 1))};
}

StepReference parse_reference(std::string_view source) {
  source.remove_prefix(1);
  const std::string_view step = take_until(source, ".");
  return {std::string(step), std::string(source.substr(source.empty() ? 0 : 1))};
}

}  // namespace warplight
