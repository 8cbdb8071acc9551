#include <algorithm>
#include <atomic>

#include "compute/core/text/unicode.hpp"
#include "compute/io/table/columns.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

class Source {
 public:
  Source(std::vector<Part>& parts, const Layout& layout, std::shared_ptr<const void> owner)
      : owner_(std::move(owner)),
        end_(layout.body.data() + layout.body.size()),
        delimiter_(layout.delimiter) {
    for (Part& part : parts) {
      first_rows_.push_back(first_rows_.back() + static_cast<int>(part.row_starts.size()));
      row_starts_.push_back(std::move(part.row_starts));
    }
  }

  int rows() const { return first_rows_.back(); }

  /// Cells are mostly asked for along a row, so each thread keeps the last row that it split.
  const Record& record(int row) const {
    thread_local std::pair<std::uint64_t, int> last;
    thread_local Record split;
    if (last == std::pair(id_, row)) return split;
    last = {};
    const auto part = std::ranges::upper_bound(first_rows_, row) - first_rows_.begin() - 1;
    std::string_view text(row_starts_.at(part).at(row - first_rows_[part]), end_);
    take_record(text, delimiter_, split);
    last = {id_, row};
    return split;
  }

 private:
  static inline std::atomic<std::uint64_t> last_id = 0;

  std::uint64_t id_ = ++last_id;
  std::shared_ptr<const void> owner_;
  const char* end_;
  char delimiter_;
  std::vector<int> first_rows_ = {0};
  std::vector<std::vector<const char*>> row_starts_;
};

/// The decimal mark belongs to the file, as its delimiter does, and a table has only the point.
std::string with_decimal_point(std::string_view number) {
  std::string text = narrowed(number);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_in_figure =
        (i > 0 && is_digit(text[i - 1])) || (text[i] == ',' && is_digit(text[i + 1]));
    if (is_in_figure && (text[i] == ',' || text[i] == '.')) text[i] = text[i] == ',' ? '.' : ',';
  }
  return text;
}

class FileSpellings final : public Spellings {
 public:
  FileSpellings(std::shared_ptr<const Source> source, int column, bool has_decimal_comma)
      : source_(std::move(source)), column_(column), has_decimal_comma_(has_decimal_comma) {}

  int rows() const override { return source_->rows(); }

  std::string at(int row) const override {
    const Record& record = source_->record(row);
    if (column_ >= record.size()) return "";
    const Cell& cell = record.cells[column_];
    return has_decimal_comma_ ? with_decimal_point(cell.word()) : cell.word();
  }

 private:
  std::shared_ptr<const Source> source_;
  int column_;
  bool has_decimal_comma_;
};

}  // namespace

void attach_spellings(std::span<Column> columns, int first, std::vector<Part>& parts,
                      const Layout& layout, std::shared_ptr<const void> owner) {
  const auto source = std::make_shared<const Source>(parts, layout, std::move(owner));
  for (Column& column : columns) {
    column.spellings = std::make_shared<FileSpellings>(
        source, first++, column.is_number() && layout.decimal_mark == ',');
  }
}

}  // namespace warplight::io
