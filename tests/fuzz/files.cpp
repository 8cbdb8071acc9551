#include "tests/fuzz/files.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/core/facts/column.hpp"
#include "compute/core/value/noise.hpp"
#include "compute/io/io.hpp"
#include "tests/support/file_builders.hpp"

namespace warplight::fuzz {
namespace {

void check_sparse(const ConstCsrView& csr) {
  ensure(csr.offsets[0] == 0 && csr.offsets[csr.rows] == csr.entries &&
             std::is_sorted(csr.offsets, csr.offsets + csr.rows + 1),
         "the rows share out the entries");
  for (int y = 0; y < csr.rows; ++y) {
    int before = -1;
    for (int k = csr.offsets[y]; k < csr.offsets[y + 1]; before = csr.columns[k++]) {
      ensure(csr.columns[k] > before && csr.columns[k] < csr.cols,
             "a row's columns rise within the matrix");
    }
  }
}

void check_table(const ConstView& cells, const std::vector<Column>& columns) {
  ensure(std::ssize(columns) == cells.width, "each column is described");
  for (int x = 0; x < cells.width; ++x) {
    for (int y = 0; columns[x].is_text() && y < cells.height; ++y) {
      const double word = cells.at(x, y);
      ensure(std::isnan(word) || (word >= 0 && word < static_cast<double>(columns[x].words.size())),
             "a cell of text names a word");
    }
  }
}

void check_value(const Value& value) {
  const Facts& facts = value.facts();
  ensure(!facts.rows.labels || std::ssize(*facts.rows.labels) == value.shape().rows,
         "each row has one label");
  if (value.shape().kind == Kind::sparse) check_sparse(value.host().csr());
  if (value.shape().kind == Kind::table) check_table(value.host().view(), *facts.columns);
}

}  // namespace

void read_and_check(std::string_view bytes, const std::string& name) {
  const auto data = std::as_bytes(std::span(bytes));
  const io::Loaded loaded = io::read_bytes(data, name);
  check_value(loaded.value);
  const Shape& shape = loaded.value.shape();
  if (1.0 * shape.rows * shape.cols > 1e4) return;
  // The length stands in for a user's choices, so that every byte is left to the file.
  io::ReadOptions options{.kind = static_cast<Kind>(bytes.size() % 4), .last_page = io::kAllPages};
  if (!loaded.variables.empty())
    options.variable = loaded.variables[bytes.size() / 4 % loaded.variables.size()];
  try {
    check_value(io::read_bytes(data, name, options).value);
  } catch (const Error&) {
    return;  // Not every choice suits every file.
  }
}

Target file_target(std::string name, std::string file_name, std::function<Seeds()> seeds) {
  return {std::move(name),
          [file_name = std::move(file_name)](std::string_view bytes) {
            read_and_check(bytes, file_name);
          },
          std::move(seeds)};
}

std::string written(const std::string& extension, const Shape& shape) {
  return testing::bytes_of(io::write_bytes(extension, noise_of(shape, 1)).bytes);
}

}  // namespace warplight::fuzz
