#include "compute/ops/table/rows/clause.hpp"

#include "compute/core/text.hpp"
#include "compute/ops/table/rows/kernels.hpp"

namespace warplight::ops {
namespace {

using enum Condition::Outcome;

// The longer symbols come before those that they start with.
constexpr std::array<Comparator, 8> kComparators = {{{"<=", kLess | kEqual},
                                                     {">=", kMore | kEqual},
                                                     {"!=", kLess | kMore},
                                                     {"==", kEqual},
                                                     {"=", kEqual},
                                                     {"<", kLess},
                                                     {">", kMore},
                                                     {"~", kEqual}}};

}  // namespace

Clause clause_of(std::string_view text, const Columns& columns) {
  // A column's name may itself hold a symbol, so each in turn is tried.
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const Comparator& comparator : kComparators) {
      if (!text.substr(at).starts_with(comparator.symbol)) continue;
      if (const std::optional<int> column = find_column(columns, trimmed(text.substr(0, at))))
        return {*column, comparator, trimmed(text.substr(at + comparator.symbol.size()))};
    }
  }
  const std::size_t symbol = text.find_first_of("<>=!~");
  if (symbol != std::string_view::npos) column_named(columns, trimmed(text.substr(0, symbol)));
  throw UsageError(
      "\"{}\" is not a condition; write a column, one of = != < <= > >= ~, and a value", text);
}

std::vector<std::uint8_t> outcomes_of(const Clause& clause, const Column& column) {
  std::string_view value = clause.value;
  if (value.size() > 1 && (value[0] == '\'' || value[0] == '"') && value.back() == value[0])
    value = value.substr(1, value.size() - 2);
  std::vector<std::uint8_t> outcomes;
  for (const std::string& word : column.words) {
    const bool is_equal =
        clause.comparator.symbol == "~" ? word.find(value) != std::string::npos : word == value;
    outcomes.push_back(is_equal ? kEqual : word < value ? kLess : kMore);
  }
  return outcomes;
}

}  // namespace warplight::ops
