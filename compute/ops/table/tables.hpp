#pragma once

// What the declarations of operations on tables have in common.

#include "compute/core/facts/plot_hint.hpp"
#include "compute/ops/common/primitives/primitives.hpp"
#include "compute/ops/matrix/layouts.hpp"
#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

using Columns = std::vector<Column>;

inline const Columns& columns_of(const Request& request, int input = 0) {
  return *request.facts(input).columns;
}

/// The items of a parameter that is a list, without the spaces around them.
std::vector<std::string> items_of(const Request& request, std::string_view parameter);

/// The column of that name, or else of that name in any letter case, or else of that number from 1.
/// Throws UsageError if the name fits several.
std::optional<int> find_column(const Columns& columns, std::string_view name);
/// The same, but throws UsageError, saying which there are.
int column_named(const Columns& columns, std::string_view name);
/// The columns of the first input that a parameter lists.
std::vector<int> listed_columns(const Request& request, std::string_view parameter);
/// The same, of which none may hold text. If it lists none, all that hold numbers, but for
/// `others`.
std::vector<int> listed_numbers(const Request& request, std::string_view parameter,
                                std::span<const int> others = {});

/// For arithmetic in f64: removes the columns that it would round, and says so. Throws if the
/// parameter names them.
void leave_out_long_ids(Call& call, std::string_view parameter, std::vector<int>& chosen);

/// Adds a column, with a number after its name if that is taken.
void add_column(Columns& columns, Column column);

Layout table_layout(std::int64_t rows, Columns columns, std::optional<PlotHint> hint = {});

/// Makes a small result from numbers on the host, given row by row.
void make_table(const Dispatcher& dispatcher, int result, const Layout& layout,
                const std::vector<double>& numbers);

/// A table for checks, whose columns are `kind` (text), `level` (0 to 6), `a` and `b` (from -1 to
/// 1) and `id` (whole numbers, of which some repeat). Each has a few missing cells.
Value mixed_table(int rows, std::uint64_t seed);

/// Each of `settings` on tables whose cells have spellings: `long` ids on both sides of 2^53, a
/// `day`, a `version` such as 1.1 or 1.10, and a `code` of text, of which most are numbers.
TestCases typed_cases(const std::vector<std::string>& settings, int inputs = 1);

/// Each of `settings` on mixed tables of awkward sizes.
TestCases table_cases(const std::vector<std::string>& settings, int inputs = 1);

}  // namespace warplight::ops
