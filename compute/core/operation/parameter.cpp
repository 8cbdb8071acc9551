#include "compute/core/operation/parameter.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight {
namespace {

// Past this, a double no longer holds every whole number.
constexpr double kLargestWhole = 0x1p53;

std::optional<NumberGrid> parse_grid(std::string_view text) {
  NumberGrid grid;
  for (const std::string& row : split(text, ';')) {
    int count = 0;
    for (const std::string& word : split(row, ' ')) {
      if (word.empty()) continue;
      const std::optional<double> number = parse_number(word);
      if (!number || !std::isfinite(*number)) return std::nullopt;
      grid.numbers.push_back(*number);
      ++count;
    }
    if (count == 0) continue;
    if (grid.rows++ > 0 && count != grid.cols) return std::nullopt;
    grid.cols = count;
  }
  return grid;
}

std::optional<Argument> try_parse(const Parameter& parameter, std::string_view text) {
  using Type = Parameter::Type;
  if (parameter.is_number()) {
    const std::optional<double> number = parse_number(text);
    const bool inside =
        number && *number >= parameter.allowed.least && *number <= parameter.allowed.most;
    if (!inside) return std::nullopt;
    if (parameter.type == Type::real) return *number;
    if (*number != std::floor(*number) || std::abs(*number) > kLargestWhole) return std::nullopt;
    return static_cast<std::int64_t>(*number);
  }
  if (parameter.type == Type::boolean) {
    if (text == "true" || text == "1" || text == "yes" || text == "on") return true;
    if (text == "false" || text == "0" || text == "no" || text == "off") return false;
    return std::nullopt;
  }
  if (parameter.type == Type::choice) {
    const auto found = std::ranges::find(parameter.choices, text);
    if (found == parameter.choices.end()) return std::nullopt;
    return std::int64_t{found - parameter.choices.begin()};
  }
  if (parameter.type == Type::grid) return parse_grid(text);
  return std::string(text);
}

Parameter declare(std::string name, Parameter::Type type, std::string initial) {
  return {.name = std::move(name), .type = type, .default_text = std::move(initial)};
}

}  // namespace

std::string to_text(const NumberGrid& grid) {
  std::string text;
  for (std::size_t i = 0; i < grid.numbers.size(); ++i) {
    text += fmt::format("{}{}", i == 0 ? "" : i % grid.cols == 0 ? ";" : " ", grid.numbers[i]);
  }
  return text;
}

const char* name_of(Parameter::Type type) {
  constexpr const char* kNames[] = {"real", "integer", "boolean", "choice", "text", "grid"};
  return kNames[static_cast<int>(type)];
}

Parameter Parameter::range(double least, double most) const {
  Parameter changed = slider(least, most);
  changed.allowed = changed.usual;
  return changed;
}

Parameter Parameter::slider(double least, double most) const {
  Parameter changed = *this;
  changed.usual = {least, most};
  return changed;
}

Parameter Parameter::logarithmic() const {
  Parameter changed = *this;
  changed.is_logarithmic = true;
  return changed;
}

Parameter Parameter::unit(std::string unit) const {
  Parameter changed = *this;
  changed.unit_name = std::move(unit);
  return changed;
}

Parameter Parameter::help(std::string sentence) const {
  Parameter changed = *this;
  changed.summary = std::move(sentence);
  return changed;
}

Parameter Parameter::only_with(std::string other, std::vector<std::string> values) const {
  Parameter changed = *this;
  changed.dependences.push_back({std::move(other), std::move(values)});
  return changed;
}

Parameter Parameter::not_with(std::string other, std::vector<std::string> values) const {
  Parameter changed = only_with(std::move(other), std::move(values));
  changed.dependences.back().needs_one = false;
  return changed;
}

std::string idleness_of(const Parameter& parameter, std::span<const Parameter> all,
                        const Settings& settings) {
  for (const Parameter::Dependence& dependence : parameter.dependences) {
    const auto other = std::ranges::find(all, dependence.on, &Parameter::name);
    const auto given = settings.find(dependence.on);
    if (other == all.end()) {
      // It names a port, or a parameter of another overload.
      if (given == settings.end() || given->second.empty() || dependence.needs_one) continue;
      return fmt::format("while {} is set", dependence.on);
    }
    const std::string& text = given != settings.end() ? given->second : other->default_text;
    const std::optional<Argument> argument = try_parse(*other, text);
    const auto is_it = [&](const std::string& value) { return other->parse(value) == argument; };
    if (!argument || std::ranges::any_of(dependence.values, is_it) == dependence.needs_one)
      continue;
    const bool is_short =
        other->type != Parameter::Type::text && other->type != Parameter::Type::grid;
    return fmt::format("while {} is {}", other->name,
                       text.empty() ? "empty"
                       : is_short   ? text
                                    : "set");
  }
  return {};
}

std::string Parameter::expectation() const {
  if (type == Type::boolean) return "true or false";
  if (type == Type::choice) return list_text(choices);
  if (type == Type::grid) return "rows of numbers of equal length, such as 1 2;3 4";
  if (type == Type::text) return "text";
  const char* noun = type == Type::real ? "a number" : "a whole number";
  if (allowed.most == Range{}.most) return noun;
  return fmt::format("{} from {} to {}", noun, allowed.least, allowed.most);
}

Argument Parameter::parse(std::string_view text) const {
  if (std::optional<Argument> argument = try_parse(*this, text)) return *std::move(argument);
  throw UsageError("{} must be {}, not \"{}\"", name, expectation(), text);
}

Parameter real(std::string name, double initial) {
  return declare(std::move(name), Parameter::Type::real, fmt::to_string(initial));
}

Parameter integer(std::string name, std::int64_t initial) {
  return declare(std::move(name), Parameter::Type::integer, fmt::to_string(initial));
}

Parameter boolean(std::string name, bool initial) {
  return declare(std::move(name), Parameter::Type::boolean, fmt::to_string(initial));
}

Parameter choice(std::string name, std::vector<std::string> choices, std::string initial) {
  if (initial.empty()) initial = choices.front();
  Parameter parameter = declare(std::move(name), Parameter::Type::choice, std::move(initial));
  parameter.choices = std::move(choices);
  return parameter;
}

Parameter text(std::string name, std::string initial) {
  return declare(std::move(name), Parameter::Type::text, std::move(initial));
}

Parameter grid(std::string name, std::string initial) {
  return declare(std::move(name), Parameter::Type::grid, std::move(initial));
}

Arguments::Arguments(std::span<const Parameter> parameters, const Settings& settings) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    const auto given = settings.find(parameter.name);
    values_[parameter.name] =
        parameter.parse(given != settings.end() ? given->second : parameter.default_text);
    names.push_back(parameter.name);
  }
  for (const auto& [name, value] : settings) {
    if (values_.contains(name)) continue;
    const std::string suggestion = suggestion_text(name, names);
    throw UsageError("there is no parameter \"{}\"{}", name,
                     !suggestion.empty() ? suggestion
                     : names.empty()     ? "; it takes none"
                                         : "; it takes " + list_text(names, "and"));
  }
}

const Argument& Arguments::at(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error(fmt::format("{} is not declared", name));
  return found->second;
}

std::string Arguments::key(std::span<const std::string_view> names) const {
  const auto written = []<class T>(const T& value) {
    if constexpr (std::is_same_v<T, NumberGrid>) {
      return to_text(value);
    } else {
      return fmt::to_string(value);
    }
  };
  std::string key;
  for (const auto& [name, value] : values_) {
    if (!names.empty() && std::ranges::find(names, name) == names.end()) continue;
    const std::string text = std::visit(written, value);
    key += fmt::format("{}={}:{},", name, text.size(), text);
  }
  return key;
}

}  // namespace warplight
