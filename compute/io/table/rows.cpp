#include <algorithm>

#include "compute/io/table/columns.hpp"
#include "compute/io/table/csv.hpp"
#include "compute/io/table/parts.hpp"

namespace warplight::io {
namespace {

// The first rows showed no decimal mark, and a later cell has a comma. Returns whether that is one.
bool finds_decimal_comma(const std::vector<Part>& parts, Layout& layout) {
  const auto has_comma = [](const Part& part) {
    return std::ranges::any_of(part.oddities,
                               [](const auto& odd) { return !odd.second.with_comma.empty(); });
  };
  if (layout.knows_mark || std::ranges::none_of(parts, has_comma)) return false;
  layout.knows_mark = true;
  layout.decimal_mark = decimal_mark_in(layout.body, layout.delimiter);
  return layout.decimal_mark == ',';
}

// What only the whole file shows may change how it is read, and then it is parsed again.
std::vector<Part> settled_parts(Plan& plan, Layout& layout, Input& input) {
  plan.is_table = !layout.names.empty() || std::ranges::count(layout.is_text, true) > 0 ||
                  input.options().kind == Kind::table;
  while (true) {
    std::vector<Part> parts = parse_parts(plan, layout, input);
    if (finds_decimal_comma(parts, layout) || finds_ordinary_rows(parts, layout, plan, input))
      continue;
    const bool finds_text = mark_text_columns(parts, layout, input);
    const bool becomes_table = !plan.is_table && (finds_text || needs_spellings(parts));
    plan.is_table = plan.is_table || becomes_table;
    if (!finds_text && !becomes_table) return parts;
  }
}

void note_rows_left_out(const std::vector<Part>& parts, Input& input) {
  note_summaries(parts, input);
  const auto part = std::ranges::find_if(parts, [](const Part& p) { return p.repeated_header; });
  if (part == parts.end()) return;
  input.note(fmt::format("line {} repeats the header, and such lines are left out",
                         input.line_of(part->repeated_header)));
}

std::shared_ptr<std::vector<std::string>> labels_of(std::vector<Part>& parts, int columns) {
  auto labels = std::make_shared<std::vector<std::string>>();
  for (Part& part : parts) {
    const std::vector<std::string>& words = part.dictionaries[0].words();
    for (std::size_t i = 0; i < part.cells.size(); i += columns) {
      labels->push_back(words[static_cast<std::size_t>(part.cells[i])]);
    }
  }
  return labels;
}

// A spreadsheet saves the empty columns around a table, and some programs end each line with a
// delimiter. Returns the first column worth keeping and the one after the last.
std::pair<int, int> kept_columns(const std::vector<Part>& parts, const Layout& layout) {
  const auto is_empty = [&](int column) {
    if (!layout.names.empty() && !layout.names[column].empty()) return false;
    for (const Part& part : parts) {
      for (std::size_t i = column; i < part.cells.size(); i += layout.columns) {
        if (!std::isnan(part.cells[i])) return false;
      }
    }
    return true;
  };
  int first = layout.has_row_labels ? 1 : 0;
  int end = layout.columns;
  while (end > layout.fewest_cells && is_empty(end - 1)) --end;
  while (first < layout.blank_columns && is_empty(first)) ++first;
  return {first, end};
}

}  // namespace

Value read_csv(Input& input) {
  const auto [text, owner] = input.lasting_text();
  Layout layout = find_layout(text, input);
  Plan plan(layout, input);
  std::vector<Part> parts = settled_parts(plan, layout, input);
  note_rows_left_out(parts, input);
  std::vector<std::int64_t> first_rows = {0};
  for (const Part& part : parts) {
    first_rows.push_back(first_rows.back() + std::ssize(part.cells) / layout.columns);
  }

  const std::pair<int, int> kept = kept_columns(parts, layout);
  const int width = kept.second - kept.first;
  const Shape shape = plan.is_table ? Shape::table(first_rows.back(), width)
                                    : Shape::matrix(DType::f64, first_rows.back(), width);
  Facts facts{.role = Role::measurement};
  if (layout.has_row_labels) facts.rows.labels = labels_of(parts, layout.columns);
  if (plan.is_table) {
    std::vector<Column> columns = make_columns(parts, layout, kept.first, kept.second, input);
    attach_spellings(columns, kept.first, parts, layout, owner);
    facts.columns = std::make_shared<std::vector<Column>>(std::move(columns));
  }
  if (shape.array_sizes()[0] == plan.room->size) return Value({shape, {plan.room}}, facts);

  Storage storage = Storage::allocate(shape);
  const View view = storage.view();
  input.begin_share(1);
  in_parallel(input, parts.size(), [&](std::size_t i) {
    const std::span<const double> cells = parts[i].cells;
    auto y = static_cast<int>(first_rows[i]);
    for (std::size_t from = kept.first; from < cells.size(); from += layout.columns) {
      std::copy_n(&cells[from], width, view.row<double>(y++));
    }
  });
  return Value(std::move(storage), std::move(facts));
}

}  // namespace warplight::io
