#include "compute/ops/table/tables.hpp"

#include "compute/core/text/text.hpp"

namespace warplight::ops {

std::vector<std::string> items_of(const Request& request, std::string_view parameter) {
  std::vector<std::string> items;
  for (const std::string& item : split(request.arguments().text(parameter), ';')) {
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
  }
  return items;
}

std::vector<int> listed_columns(const Request& request, std::string_view parameter) {
  std::vector<int> listed;
  for (const std::string& name : items_of(request, parameter)) {
    const int column = column_named(columns_of(request), name);
    if (std::ranges::count(listed, column) > 0)
      throw UsageError("{}= names \"{}\" twice", parameter, columns_of(request)[column].name);
    listed.push_back(column);
  }
  return listed;
}

std::vector<int> listed_numbers(const Request& request, std::string_view parameter,
                                std::span<const int> others) {
  const Columns& columns = columns_of(request);
  std::vector<int> listed = listed_columns(request, parameter);
  for (const int column : listed) {
    if (!columns[column].is_text()) continue;
    throw UsageError(
        "\"{0}\" holds text, but {1}= needs numbers; if most of its cells are, add a step "
        "columns:numbers={0}",
        columns[column].name, parameter);
  }
  if (!listed.empty()) return listed;
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (columns[column].is_number() && std::ranges::count(others, column) == 0)
      listed.push_back(column);
  }
  return listed;
}

void leave_out_long_ids(Call& call, std::string_view parameter, std::vector<int>& chosen) {
  std::erase_if(chosen, [&](int index) {
    const Column& column = columns_of(call)[index];
    const std::optional<std::string> reason =
        column.is_number() ? why_not_numbers(column) : std::nullopt;
    if (!reason) return false;
    if (!items_of(call, parameter).empty()) {
      throw Error("{}; leave it out, or allow that with a step columns:numbers={}", *reason,
                  column.name);
    }
    call.note(*reason + ", so it is left out");
    return true;
  });
}

void add_column(Columns& columns, Column column) {
  const std::string stem = column.name;
  for (int number = 2; std::ranges::count(columns, column.name, &Column::name) > 0; ++number)
    column.name = fmt::format("{}_{}", stem, number);
  columns.push_back(std::move(column));
}

Layout table_layout(std::int64_t rows, Columns columns, std::optional<PlotHint> hint) {
  Layout layout = numbers_layout(Shape::table(rows, std::ssize(columns)));
  layout.facts.columns = std::make_shared<const Columns>(std::move(columns));
  if (hint) layout.facts.plot_hint = std::make_shared<const PlotHint>(*std::move(hint));
  return layout;
}

void make_table(const Dispatcher& dispatcher, int result, const Layout& layout,
                const std::vector<double>& numbers) {
  dispatcher.write(dispatcher.call().make(result, layout).view().row<double>(0), numbers);
}

}  // namespace warplight::ops
