#include "compute/ops/table/groupby/exact.hpp"

#include "compute/core/cells/amounts.hpp"
#include "compute/ops/table/contents.hpp"

namespace warplight::ops {
namespace {

__extension__ using Wide = __int128;

std::vector<double> exact_sums(const std::vector<double>& cells, const std::vector<double>& rests,
                               const std::vector<int>& group_of, int groups, Column& result) {
  std::vector<Wide> sums(groups);
  std::vector<double> numbers(groups, NAN);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (std::isnan(cells[row])) continue;
    sums[group_of[row]] += static_cast<Wide>(cells[row]) + static_cast<Wide>(rests[row]);
    numbers[group_of[row]] = 0;
  }
  std::vector<std::string> texts(groups);
  for (int group = 0; group < groups; ++group) {
    if (std::isnan(numbers[group])) continue;
    numbers[group] = static_cast<double>(sums[group]);
    if (const auto narrow = static_cast<std::int64_t>(sums[group]); narrow == sums[group]) {
      texts[group] = std::to_string(narrow);
    } else {
      result.type = ColumnType::real;
    }
  }
  result.spellings = listed_spellings(std::move(texts));
  return numbers;
}

}  // namespace

bool needs_exact(const Column& column, Statistic statistic, int rows) {
  if (statistic == Statistic::min || statistic == Statistic::max) return column.is_rounded;
  return statistic == Statistic::sum && column.type == ColumnType::whole &&
         column.magnitude * rows >= kLongWhole;
}

std::vector<double> exact_statistic(const Column& column, const std::vector<double>& cells,
                                    Statistic statistic, const std::vector<int>& group_of,
                                    int groups, Column& result) {
  std::vector<double> rests = rests_of(column);
  rests.resize(cells.size());
  result.is_rounded = true;
  if (statistic == Statistic::sum) return exact_sums(cells, rests, group_of, groups, result);

  const double sign = statistic == Statistic::min ? -1 : 1;
  const auto rank = [&](int row) { return std::pair(sign * cells[row], sign * rests[row]); };
  auto best = std::make_shared<std::vector<int>>(groups, -1);
  std::vector<double> numbers(groups, NAN);
  for (int row = 0; row < std::ssize(cells); ++row) {
    int& so_far = (*best)[group_of[row]];
    if (std::isnan(cells[row]) || (so_far >= 0 && rank(row) <= rank(so_far))) continue;
    so_far = row;
    numbers[group_of[row]] = cells[row];
  }
  result.spellings = picked_spellings(column.spellings, std::move(best));
  result.day_order = column.day_order;
  return numbers;
}

}  // namespace warplight::ops
