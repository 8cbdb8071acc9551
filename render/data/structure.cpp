#include "render/data/structure.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/dispatch/dispatcher.hpp"
#include "render/data/structure_scan.hpp"

namespace warplight::render {
namespace {

Storage zeros(Device* gpu, int count) {
  Storage sums = Storage::allocate(Shape::matrix(DType::f64, count, 1),
                                   gpu != nullptr ? gpu->allocator() : allocate_host);
  Dispatcher(gpu).grid({"display"}, count, 1, Clear{sums.view().row<double>(0)}, 1);
  return sums;
}

double largest_of(const Storage& sums, Device* device) {
  constexpr int kBuckets = 256;
  double largest = 0;
  for (const Envelope& part :
       read_envelope(ConstStorage(sums), 0, sums.shape.rows, kBuckets, device)) {
    largest = std::fmax(largest, part.most);
  }
  return largest;
}

Symmetry symmetry_from(const Storage& breaches, const Shape& shape, Device* device) {
  if (shape.rows != shape.cols) return Symmetry::none;
  const std::vector<Reading> found =
      read_cells(ConstStorage(breaches), {.height = StructureScan::kPropertyCount}, device);
  const auto holds = [&](StructureScan::Property property) {
    return found[property].numbers[0] == 0;
  };
  if (holds(StructureScan::kSymmetric)) return Symmetry::symmetric;
  if (holds(StructureScan::kHermitian)) return Symmetry::hermitian;
  if (holds(StructureScan::kSkew)) return Symmetry::skew;
  return shape.kind == Kind::sparse && holds(StructureScan::kPattern) ? Symmetry::pattern
                                                                      : Symmetry::none;
}

}  // namespace

Structure structure_of(const Picture& matrix, Device* device, const std::stop_token& stop) {
  const Shape& shape = matrix.shape();
  const bool is_sparse = shape.kind == Kind::sparse;
  Device* gpu = holder_of(matrix.data(), device);
  // The lines across a vector hold one element each, so they need no sums.
  const bool sums_rows = shape.cols > 1;
  const bool sums_columns = shape.rows > 1;
  const Storage rows = zeros(gpu, sums_rows ? shape.rows : 1);
  const Storage columns = zeros(gpu, sums_columns ? shape.cols : 1);
  const Storage breaches = zeros(gpu, StructureScan::kPropertyCount);

  StructureScan scan{.from = is_sparse ? Cells{.sparse = matrix.data().csr()}
                                       : Cells{.dense = matrix.data().view()},
                     .count = is_sparse ? shape.entries : shape.samples(),
                     .is_square = shape.rows == shape.cols,
                     .row_sums = sums_rows ? rows.view().row<double>(0) : nullptr,
                     .column_sums = sums_columns ? columns.view().row<double>(0) : nullptr,
                     .breaches = breaches.view().row<double>(0)};
  constexpr std::int64_t kAtOnce = std::int64_t{StructureScan::kStretch} << 19;
  for (; scan.start < scan.count; scan.start += kAtOnce) {
    if (stop.stop_requested()) throw Cancelled();
    const std::int64_t count = std::min(scan.count - scan.start, kAtOnce);
    Dispatcher(gpu).grid({"display"},
                         static_cast<int>(divide_up<std::int64_t>(count, StructureScan::kStretch)),
                         1, scan, 32.0 * StructureScan::kStretch);
  }
  const Range& extent = matrix.summary.extent;
  const double largest_element = std::max(std::abs(extent.low), std::abs(extent.high));
  return {.one_norm = sums_columns ? largest_of(columns, device) : largest_element,
          .infinity_norm = sums_rows ? largest_of(rows, device) : largest_element,
          .symmetry = symmetry_from(breaches, shape, device)};
}

}  // namespace warplight::render
