#include "compute/ops/table/statistics/statistics.hpp"

#include <mutex>

namespace warplight::ops {
namespace {

/// Writes out a batch of rows term by term, so that each sum of products runs along two arrays.
WARPLIGHT_VECTORISED void add_products(const Design& design, const RowChoice& rows, int first,
                                       int end, SquareMatrix& products) {
  constexpr int kBatch = 128;
  std::vector<std::array<double, kBatch>> batch(design.count);
  std::array<const double*, kBatch> chosen{};
  for (int row = first; row < end;) {
    int size = 0;
    for (; row < end && size < kBatch; ++row) {
      chosen[size] = design.table.row(row);
      size += int{rows.has(row)};
    }
    for (int y = 0; y < design.count; ++y) {
      const DesignTerm term = design.terms[y];
      for (int i = 0; i < size; ++i) batch[y][i] = term.of(chosen[i]);
      std::fill(batch[y].begin() + size, batch[y].end(), 0);
    }
    for (int y = 0; y < design.count; ++y) {
      for (int x = y; x < design.count; ++x) {
        std::array<double, 16> lanes{};  // Independent sums keep the vector units busy.
        for (std::size_t i = 0; i < kBatch; i += lanes.size()) {
          for (std::size_t lane = 0; lane < lanes.size(); ++lane)
            lanes[lane] += batch[y][i + lane] * batch[x][i + lane];
        }
        products(y, x) += std::reduce(lanes.begin(), lanes.end());
      }
    }
  }
}

void multiply(const Dispatcher& dispatcher, const Design& design, const RowChoice& rows,
              SquareMatrix& products) {
  if constexpr (kBuiltWithCuda) {
    if (dispatcher.is_gpu()) {
      const Array<double> sums = dispatcher.zeros<double>(std::ssize(products.numbers));
      launch_gram(dispatcher.queue(), design, rows, sums.data());
      products.numbers = dispatcher.download(sums);
      return;
    }
  }
  dispatcher.call().phase("multiply terms");
  std::mutex mutex;
  for_each_band(design.table.rows, design.count * (design.count + 8.0), [&](int first, int end) {
    SquareMatrix own{design.count};
    add_products(design, rows, first, end, own);
    const std::scoped_lock lock(mutex);
    std::ranges::transform(products.numbers, own.numbers, products.numbers.begin(), std::plus{});
  });
}

}  // namespace

std::vector<ColumnMoments> moments_of(const Dispatcher& dispatcher, const std::vector<int>& columns,
                                      const RowChoice& rows) {
  return moments_of(dispatcher, cells_of(dispatcher.call().in()), columns, rows);
}

std::vector<ColumnMoments> moments_of(const Dispatcher& dispatcher, const ConstCells& table,
                                      const std::vector<int>& columns, const RowChoice& rows) {
  if (columns.empty()) return {};
  const Array<int> placed = dispatcher.upload(columns);
  return dispatcher.finish_fold(
      dispatcher.start_fold(moving("find moments", 8.0 * table.rows * placed.count()), table.rows,
                            placed.count(), FindMoments{table, placed.data(), rows}));
}

SquareMatrix gram_of(const Dispatcher& dispatcher, const std::vector<DesignTerm>& terms,
                     const RowChoice& rows) {
  return gram_of(dispatcher, cells_of(dispatcher.call().in()), terms, rows);
}

SquareMatrix gram_of(const Dispatcher& dispatcher, const ConstCells& table,
                     const std::vector<DesignTerm>& terms, const RowChoice& rows) {
  constexpr std::size_t kMostTerms = 4096;
  if (terms.size() > kMostTerms)
    throw Error("there are too many columns for it; keep fewer with a columns step");
  const Array<DesignTerm> placed = dispatcher.upload(terms);
  SquareMatrix products{placed.count()};
  multiply(dispatcher, {table, placed.data(), placed.count()}, rows, products);
  for (int y = 0; y < products.side; ++y) {
    for (int x = 0; x < y; ++x) products(y, x) = products(x, y);
  }
  return products;
}

}  // namespace warplight::ops
