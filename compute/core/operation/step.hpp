#pragma once

#include "compute/core/facts/placement.hpp"
#include "compute/core/operation/parameter.hpp"

namespace warplight {

/// One use of an operation in a pipeline, as the user wrote it.
struct Step {
  int id = 0;  ///< Stays with the step when it is edited or moved.
  std::string operation;
  Settings settings;
  std::string variant = "auto";
  std::string name;  ///< From `as=`.
  /// By port: `@input`, `@name`, `@name.result` or a path. Without one, `in` is the step before.
  Settings sources;
  std::string take;  ///< The result that is passed on; empty for the first.
  bool enabled = true;
  /// False for code from a session file, until the user has agreed to run it.
  bool is_trusted = true;

  /// Empty if the port is not connected.
  std::string source(const std::string& port) const;

  bool operator==(const Step&) const = default;
};

using Pipeline = std::vector<Step>;

/// Reads `name` or `name:key=value,key="quoted, value"`. Throws UsageError on bad syntax. Whether
/// the names exist is for Catalog::validate to say.
Step parse_spec(std::string_view spec);

/// The text that parse_spec turns back into this step.
std::string to_spec(const Step& step);

/// Gives `key` its value, whether it is a parameter or one of the keys that every step has.
void assign(Step& step, std::string_view key, std::string value);

inline bool names_a_port(std::string_view key) {
  return key == "in" || key == "with" || key.starts_with("with.");
}

inline bool names_a_file(std::string_view source) {
  return !source.empty() && !source.starts_with('@');
}

/// What a job is asked to open for a file that is to be read as its input is, and the way back.
std::string sibling_source(const FileName& file);
std::optional<FileName> sibling_in(std::string_view source);

/// The parts of `@step.result`.
struct StepReference {
  std::string step;
  std::string result;
};

StepReference parse_reference(std::string_view source);

}  // namespace warplight
