#include "compute/io/matrix/sparse.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace warplight::io {
namespace {

// A counting sort by row, which keeps the file's order within each row.
template <class Element>
void scatter(std::vector<Entries>& parts, const CsrView& csr, Input& input) {
  std::fill_n(csr.offsets, csr.rows + 1, 0);
  for (const Entries& part : parts) {
    for (const Entries::Entry& entry : part.list) ++csr.offsets[entry.row + 1];
  }
  // offsets[r + 1] starts where row r does, and has reached its end once the row is full.
  std::exclusive_scan(csr.offsets + 1, csr.offsets + csr.rows + 1, csr.offsets + 1, 0);
  auto* values = reinterpret_cast<Element*>(csr.values);
  double done = 0;
  for (Entries& part : parts) {
    for (std::size_t i = 0; i < part.list.size(); ++i) {
      const Entries::Entry& entry = part.list[i];
      const int place = csr.offsets[entry.row + 1]++;
      csr.columns[place] = entry.column;
      if constexpr (std::is_floating_point_v<Element>) {
        values[place] = static_cast<Element>(entry.real);
      } else {
        values[place] = static_cast<Element>(Complex(entry.real, part.imaginary[i]));
      }
    }
    part = Entries();
    input.progress(++done / static_cast<double>(parts.size()));
  }
}

// Returns how many entries repeat the column of the one before them.
template <class Element>
int sort_rows(const CsrView& csr, Input& input) {
  constexpr int kRowsInBand = 4096;
  auto* values = reinterpret_cast<Element*>(csr.values);
  std::vector<int> repeats(divide_up(csr.rows, kRowsInBand));
  in_parallel(input, repeats.size(), [&](std::size_t band) {
    std::vector<std::pair<int, int>> order;  // column and place, so that equal columns keep order
    std::vector<Element> unsorted;
    const int first_row = static_cast<int>(band) * kRowsInBand;
    for (int row = first_row; row < std::min(first_row + kRowsInBand, csr.rows); ++row) {
      const int first = csr.offsets[row];
      const std::span columns(csr.columns + first, csr.columns + csr.offsets[row + 1]);
      if (std::adjacent_find(columns.begin(), columns.end(), std::greater_equal{}) ==
          columns.end()) {
        continue;
      }
      order.clear();
      for (const int column : columns) order.emplace_back(column, std::ssize(order));
      std::sort(order.begin(), order.end());
      unsorted.assign(values + first, values + first + columns.size());
      for (std::size_t i = 0; i < columns.size(); ++i) {
        columns[i] = order[i].first;
        values[first + i] = unsorted[order[i].second];
        if (i > 0 && columns[i] == columns[i - 1]) ++repeats[band];
      }
    }
  });
  return std::accumulate(repeats.begin(), repeats.end(), 0);
}

template <class Element>
Storage with_repeats_summed(const Storage& sorted, int repeats) {
  Shape shape = sorted.shape;
  shape.entries -= repeats;
  Storage result = Storage::allocate(shape);
  const CsrView from = sorted.csr();
  const CsrView to = result.csr();
  const auto* terms = reinterpret_cast<const Element*>(from.values);
  auto* sums = reinterpret_cast<Element*>(to.values);
  int count = 0;
  for (int row = 0; row < from.rows; ++row) {
    to.offsets[row] = count;
    for (int k = from.offsets[row]; k < from.offsets[row + 1]; ++k) {
      if (k > from.offsets[row] && from.columns[k] == from.columns[k - 1]) {
        sums[count - 1] += terms[k];
      } else {
        to.columns[count] = from.columns[k];
        sums[count++] = terms[k];
      }
    }
  }
  to.offsets[from.rows] = count;
  return result;
}

std::int64_t sparse_count(const std::vector<Entries>& parts) {
  std::int64_t count = 0;
  for (const Entries& part : parts) count += std::ssize(part.list);
  return count;
}

Storage compressed_rows(const Shape& shape, std::vector<Entries> parts, Input& input) {
  Storage storage =
      Storage::allocate(Shape::sparse(shape.dtype, shape.rows, shape.cols, sparse_count(parts)));
  with_element_type(shape.dtype, [&]<class Element>(Element) {
    input.begin_share(0.6);
    scatter<Element>(parts, storage.csr(), input);
    input.begin_share(1);
    if (const int repeats = sort_rows<Element>(storage.csr(), input); repeats > 0) {
      input.note(fmt::format("entries at the same position are summed ({} repeated)", repeats));
      storage = with_repeats_summed<Element>(storage, repeats);
    }
  });
  return storage;
}

}  // namespace

void require_in_proportion(std::int64_t lines, const char* noun, std::int64_t entries) {
  constexpr std::int64_t kMostOfAny = 1 << 24;
  constexpr std::int64_t kMostForEntry = 1024;
  if (lines <= std::max(kMostOfAny, entries * kMostForEntry)) return;
  throw Error(
      "{} {} are too many for {} entries: past {}, the limit is {} for each entry; leave out the "
      "empty ones",
      lines, noun, entries, kMostOfAny, kMostForEntry);
}

Storage assemble_sparse(const Shape& shape, std::vector<Entries> parts, Input& input) {
  require_in_proportion(shape.rows, "rows", sparse_count(parts));
  return compressed_rows(shape, std::move(parts), input);
}

Value sparse_from(const Value& dense, Input& input) {
  const ConstView view = dense.host().view();
  std::vector<Entries> parts(1, Entries(view.dtype));
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      const auto [real, imag] = complex_at(view.row(y), view.dtype, x);
      if (real != 0 || imag != 0) parts[0].add(y, x, {real, imag});
    }
  }
  return Value(compressed_rows(dense.shape(), std::move(parts), input), dense.facts());
}

Value dense_from(const Value& sparse) {
  const ConstCsrView csr = sparse.host().csr();
  Storage dense = Storage::allocate(Shape::matrix(csr.dtype, csr.rows, csr.cols));
  const View view = dense.view();
  const std::size_t size = size_of(csr.dtype);
  for (int y = 0; y < csr.rows; ++y) {
    std::memset(view.row(y), 0, view.stride);
    for (int k = csr.offsets[y]; k < csr.offsets[y + 1]; ++k) {
      std::memcpy(view.row(y) + csr.columns[k] * size, csr.values + k * size, size);
    }
  }
  return Value(std::move(dense), sparse.facts());
}

}  // namespace warplight::io
