#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warplight {

/// Rows of numbers, written `1 2 3;4 5 6`. A plain list, `1;2;3`, is one column.
struct NumberGrid {
  int rows = 0;
  int cols = 0;
  std::vector<double> numbers;  ///< Row by row.

  bool operator==(const NumberGrid&) const = default;
};

std::string to_text(const NumberGrid& grid);

/// A parameter's value once it has been checked. A choice is its index.
using Argument = std::variant<double, std::int64_t, bool, std::string, NumberGrid>;

/// One setting of an operation. Widgets, parsing, help and the reference page all come from this.
struct Parameter {
  enum class Type : std::uint8_t { real, integer, boolean, choice, text, grid };
  struct Range {
    double least = -std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::max();
  };

  /// It has an effect only while another parameter has one of some values, or none of them.
  struct Dependence {
    std::string on;
    std::vector<std::string> values;
    bool needs_one = true;
  };

  std::string name;
  Type type = Type::real;
  std::string default_text;
  std::string summary;
  std::string unit_name;
  std::vector<std::string> choices;
  Range allowed;
  Range usual;  ///< What the slider spans. Anything in `allowed` can still be typed.
  bool is_logarithmic = false;
  std::vector<Dependence> dependences;

  Parameter range(double least, double most) const;
  /// Narrows the slider. Call it after range().
  Parameter slider(double least, double most) const;
  Parameter logarithmic() const;
  Parameter unit(std::string unit) const;
  Parameter help(std::string sentence) const;
  Parameter only_with(std::string other, std::vector<std::string> values) const;
  Parameter not_with(std::string other, std::vector<std::string> values) const;

  bool is_number() const { return type == Type::real || type == Type::integer; }

  /// What may be given, for instance "a number from 0.1 to 64".
  std::string expectation() const;

  /// Throws UsageError, saying what was expected.
  Argument parse(std::string_view text) const;
};

const char* name_of(Parameter::Type type);

Parameter real(std::string name, double initial);
Parameter integer(std::string name, std::int64_t initial);
Parameter boolean(std::string name, bool initial);
/// List the choices in the order of the enum that reads them. The default is the first, unless
/// `initial` names another.
Parameter choice(std::string name, std::vector<std::string> choices, std::string initial = {});
Parameter text(std::string name, std::string initial = {});
Parameter grid(std::string name, std::string initial = {});

/// Values as the user wrote them, by parameter name. Those left out take their defaults.
using Settings = std::map<std::string, std::string, std::less<>>;

/// Why `parameter`, which is one of `all`, changes nothing under these settings, as in "while
/// method is otsu". Empty if it counts.
std::string idleness_of(const Parameter& parameter, std::span<const Parameter> all,
                        const Settings& settings);

/// A checked value for every parameter of an operation.
class Arguments {
 public:
  Arguments() = default;
  /// Throws UsageError for a setting that is unknown or out of range.
  Arguments(std::span<const Parameter> parameters, const Settings& settings);

  double real(std::string_view name) const { return std::get<double>(at(name)); }
  float single(std::string_view name) const { return static_cast<float>(real(name)); }
  bool boolean(std::string_view name) const { return std::get<bool>(at(name)); }
  const NumberGrid& grid(std::string_view name) const { return std::get<NumberGrid>(at(name)); }
  const std::string& text(std::string_view name) const { return std::get<std::string>(at(name)); }

  template <class Integer = int>
  Integer integer(std::string_view name) const {
    return static_cast<Integer>(std::get<std::int64_t>(at(name)));
  }

  template <class Enum>
  Enum choice(std::string_view name) const {
    return integer<Enum>(name);
  }

  /// Equal for two sets of arguments exactly when the named values are; with no names, all values.
  std::string key(std::span<const std::string_view> names = {}) const;

 private:
  const Argument& at(std::string_view name) const;

  std::map<std::string, Argument, std::less<>> values_;
};

}  // namespace warplight
