#include "compute/user/ptx.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "compute/core/text/text.hpp"

namespace warplight::user::ptx {
namespace {

using Words = std::vector<std::string>;

constexpr std::array kSpaceNames = {"", "global", "shared", "local", "const"};

/// The number with which `text` begins. Inline assembly can hold anything, so it is 0 if there is
/// none that fits, and the assembler is left to complain.
template <class Number>
Number leading_number(std::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::vector<Space> spaces_among(const Words& qualifiers) {
  std::vector<Space> spaces;
  for (const std::string& qualifier : qualifiers) {
    const auto* found = std::ranges::find(kSpaceNames, qualifier.substr(0, qualifier.find("::")));
    if (found != kSpaceNames.end())
      spaces.push_back(static_cast<Space>(found - kSpaceNames.begin()));
  }
  return spaces;
}

/// The bytes of what qualifiers such as `v4` and `f32`, or `bf16x2`, describe. 0 without a type.
int size_by(const Words& qualifiers) {
  int lanes = 1;
  int bytes = 0;
  for (const std::string& qualifier : qualifiers) {
    const std::size_t digit = qualifier.find_first_of("123456789");
    if (digit == std::string::npos) continue;
    const std::string letters = qualifier.substr(0, digit);
    const int number = leading_number<std::uint8_t>(qualifier.substr(digit));
    if (letters == "v") lanes = number;
    if (letters == "b" || letters == "u" || letters == "s" || letters == "f" || letters == "bf")
      bytes = number / 8 * (qualifier.ends_with("x2") ? 2 : 1);
  }
  return lanes * bytes;
}

}  // namespace

const char* name_of(Space space) { return kSpaceNames.at(static_cast<std::size_t>(space)); }

std::optional<Variable> variable_in(std::string_view statement) {
  // For instance: .shared .align 4 .b8 tile[4224]
  if (!statement.starts_with('.')) return std::nullopt;
  Words words = words_in(statement.substr(0, statement.find('=')), ".;");
  if (words.size() < 3 || std::ranges::count(words, "param") > 0) return std::nullopt;
  const std::string declarator = words.back();
  words.pop_back();
  const std::vector<Space> spaces = spaces_among(words);
  if (spaces.empty()) return std::nullopt;
  const Words parts = words_in(declarator, "[]");
  if (parts.empty()) return std::nullopt;
  std::int64_t size = size_by(words);
  for (const std::string& count : std::span(parts).subspan(1)) {
    if (__builtin_mul_overflow(size, leading_number<std::int64_t>(count), &size))
      return std::nullopt;
  }
  Variable variable{spaces.front(), parts.front(), size};
  if (declarator.ends_with("[]")) variable.size.reset();
  return variable;
}

std::vector<Access> accesses_in(std::string_view statement) {
  // For instance: @%p1 ld.global.v2.f32 {%f1, %f2}, [%rd3+8]
  if (statement.find('[') == std::string_view::npos) return {};
  const Words words = words_in(statement);
  const bool is_guarded = words.front().starts_with('@');
  if (words.size() < 2 && is_guarded) return {};
  const Words opcode = split(words[is_guarded ? 1 : 0], '.');
  const std::string& name = opcode.front();
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  const bool is_plain = is_among({"ld", "ldu", "st", "atom", "red"});
  const auto is_parameter = [](const std::string& word) { return word.starts_with("param"); };
  if (!(is_plain || is_among({"cp", "wmma", "ldmatrix", "stmatrix", "mbarrier"})) ||
      std::ranges::any_of(opcode, is_parameter))
    return {};

  const std::vector<Space> spaces = spaces_among(opcode);
  const bool only_reads = name.starts_with("ld") || std::ranges::count(opcode, "load") > 0;
  std::vector<Access> accesses;
  for (std::size_t open = statement.find('['); open != std::string_view::npos;
       open = statement.find('[', open + 1)) {
    const Words parts =
        words_in(statement.substr(open + 1, statement.find(']', open) - open - 1), "+");
    if (parts.empty() || parts.front().ends_with(',')) return {};
    // A copy names the space that it writes, and then the one that it reads.
    const std::size_t index = accesses.size();
    accesses.push_back({.guard = is_guarded ? words.front().substr(1) : "",
                        .space = index < spaces.size() ? spaces[index] : Space::generic,
                        .writes = !only_reads && index == 0,
                        .base = parts.front(),
                        .offset = parts.size() > 1 ? parts[1] : "0",
                        .size = is_plain ? std::max(size_by(opcode), 1) : 1});
  }
  return accesses;
}

LineTracker::LineTracker(std::string_view ptx, std::string_view file) {
  // For instance: .file 2 "folder/file"
  for (std::size_t at = ptx.find(".file"); at != std::string_view::npos;
       at = ptx.find(".file", at + 1)) {
    const Words words = words_in(ptx.substr(at, ptx.find('\n', at) - at), "\"/,");
    if (words.size() > 1 && std::ranges::count(words, file) > 0) file_number_ = words[1];
  }
}

void LineTracker::read(std::string_view statement) {
  // For instance: .loc 1 120 5, function_name $L__info_string0, inlined_at 2 14 3
  if (!statement.starts_with(".loc\t") && !statement.starts_with(".loc ")) return;
  const Words words = words_in(statement, ",");
  const auto place_at = [&](Words::const_iterator first) {
    return fmt::format("{}", fmt::join(first, first + 3, " "));
  };
  if (words.size() < 4) return;
  if (words[1] == file_number_) {
    if (words[2] != "0") line_ = leading_number<int>(words[2]);
  } else if (const auto caller = callers_.find(place_at(words.end() - 3));
             words.size() > 4 && caller != callers_.end()) {
    line_ = caller->second;
  }
  callers_[place_at(words.begin() + 1)] = line_;
}

}  // namespace warplight::user::ptx
