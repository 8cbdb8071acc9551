#include <algorithm>

#include "compute/io/table/cells.hpp"
#include "compute/io/table/parts.hpp"

namespace warplight::io {
namespace {

struct ColumnSum {
  double count = 0;
  double sum = 0;
  double size = 0;  // The sum of the magnitudes, which bounds the rounding.

  void include(double cell) {
    if (!std::isnan(cell)) *this = {count + 1, sum + cell, size + std::abs(cell)};
  }
};

using ColumnSums = std::vector<ColumnSum>;

void include_rows(std::span<const double> cells, ColumnSums& sums) {
  for (std::size_t row = 0; row < cells.size(); row += sums.size()) {
    for (std::size_t x = 0; x < sums.size(); ++x) sums[x].include(cells[row + x]);
  }
}

bool matches(const Amount& shown, Summary summary, const ColumnSum& column) {
  const std::size_t point = shown.plain.find('.');
  const double decimals =
      point == std::string::npos ? 0 : static_cast<double>(shown.plain.size() - point - 1);
  const double half_digit = 0.5 * std::pow(10, -decimals);
  if (summary == Summary::mean) {
    return column.count > 1 && std::abs(shown.number - column.sum / column.count) <=
                                   half_digit + 1e-12 * column.size / column.count;
  }
  // A spreadsheet adds the numbers before it rounds each for display.
  const double slack = half_digit * (decimals > 0 ? 1 + std::sqrt(column.count) : 1);
  return std::abs(shown.number - column.sum) <= slack + 1e-12 * column.size;
}

// Half of its numbers are enough, since a total may come with a ratio or a mean price.
bool sums_up(const SummaryRow& row, const ColumnSums& sums, const Layout& layout) {
  if (row.summary == Summary::other) return false;
  std::string_view text(row.start, layout.body.data() + layout.body.size());
  Record record;
  take_record(text, layout.delimiter, record);
  int numbers = 0;
  int right = 0;
  for (int x = 0; x < std::min(record.size(), layout.columns); ++x) {
    if (layout.is_text[x] || sums[x].count == 0) continue;
    const std::optional<Amount> shown = amount_in_bytes(record.cells[x].text, layout.decimal_mark);
    numbers += int{shown.has_value()};
    right += int{shown && matches(*shown, row.summary, sums[x])};
  }
  return right > 0 && 2 * right >= numbers;
}

struct Failures {
  std::vector<const char*> within;
  std::vector<const char*> at_edges;
};

Failures check_rows(const std::vector<Part>& parts, const Layout& layout) {
  ColumnSums all(layout.columns);
  std::int64_t rows = 0;
  for (const Part& part : parts) {
    include_rows(part.cells, all);
    rows += std::ssize(part.cells) / layout.columns;
  }
  Failures failures;
  std::vector<const char*> companions;  // such as "Max", which count only beside a sum or a mean
  bool has_summary = false;
  ColumnSums stretch(layout.columns);
  std::int64_t first_row = 0;
  for (const Part& part : parts) {
    std::size_t done = 0;
    for (const SummaryRow& row : part.summaries) {
      const std::size_t before = row.rows_before * layout.columns;
      include_rows(part.cells.subspan(done, before - done), stretch);
      done = before;
      const std::int64_t position = first_row + row.rows_before;
      const bool is_last = position == rows;
      // One row below its equal is no total of anything.
      const bool is_at_edge = is_last || (position == 0 && rows > 1);
      if (row.summary == Summary::subtotal && sums_up(row, stretch, layout)) {
        stretch.assign(layout.columns, {});
      } else if (is_at_edge && sums_up(row, all, layout)) {
        has_summary = has_summary || is_last;
      } else if (is_last && row.summary == Summary::other) {
        companions.push_back(row.start);
      } else {
        (is_at_edge ? failures.at_edges : failures.within).push_back(row.start);
      }
    }
    include_rows(part.cells.subspan(done), stretch);
    first_row += std::ssize(part.cells) / layout.columns;
  }
  if (!has_summary)
    failures.at_edges.insert(failures.at_edges.end(), companions.begin(), companions.end());
  return failures;
}

}  // namespace

bool finds_ordinary_rows(const std::vector<Part>& parts, const Layout& layout, Plan& plan,
                         Input& input) {
  if (std::ranges::all_of(parts, [](const Part& part) { return part.summaries.empty(); }))
    return false;
  Failures failures = check_rows(parts, layout);
  std::ranges::sort(failures.at_edges);
  // The rows that fail change the sums, so those at the edges get one more chance, and only one.
  const bool is_first_try = plan.ordinary_rows.empty();
  std::vector<const char*> failed = std::move(failures.within);
  if (failed.empty() && failures.at_edges.empty()) return false;
  if (!is_first_try) {
    plan.seeks_summaries = false;
  } else if (failed.empty()) {
    failed = {failures.at_edges.begin(),
              failures.at_edges.end() - int{failures.at_edges.size() > 1}};
  }
  plan.ordinary_rows = std::move(failed);
  for (const Part& part : parts) {
    for (const SummaryRow& row : part.summaries) {
      const bool is_kept =
          !plan.seeks_summaries || std::ranges::binary_search(plan.ordinary_rows, row.start);
      if (!is_kept || row.summary != Summary::sum || failures.at_edges.empty() ||
          row.start != failures.at_edges.back())
        continue;
      input.note(
          fmt::format("line {} is named as a total, but does not hold the columns' sums, so "
                      "it is read as a row like the others",
                      input.line_of(row.start)));
    }
  }
  return true;
}

void note_summaries(const std::vector<Part>& parts, Input& input) {
  const char* first = nullptr;
  std::size_t count = 0;
  for (const Part& part : parts) {
    if (first == nullptr && !part.summaries.empty()) first = part.summaries.front().start;
    count += part.summaries.size();
  }
  if (count == 0) return;
  const std::int64_t line = input.line_of(first);
  input.note(count == 1 ? fmt::format("line {} sums up the other rows, and is left out", line)
                        : fmt::format("line {} and {} more sum up other rows, and are left out",
                                      line, count - 1));
}

}  // namespace warplight::io
