#include <algorithm>

#include "compute/ops/primitive/arrays.hpp"
#include "compute/ops/primitive/reduce/kernels.hpp"

namespace warplight::ops {
namespace {

enum class Statistic : std::uint8_t { sum, min, max, mean };

Statistic statistic_of(const Request& request) {
  return request.arguments().choice<Statistic>("what");
}
FoldAxis fold_axis_of(const Request& request) {
  return request.arguments().choice<FoldAxis>("axis");
}

Reduction reduction_of(const Call& call) {
  Reduction reduction{.in = call.in(), .axis = fold_axis_of(call)};
  if (statistic_of(call) == Statistic::mean) {
    reduction.divisor = static_cast<double>(reduction.terms_per_result());
  } else {
    reduction.fold = static_cast<Fold>(statistic_of(call));
  }
  return reduction;
}

std::vector<Layout> reduced_layout(const Request& request) {
  const Shape& in = request.shape();
  if (fold_axis_of(request) == FoldAxis::across) {
    return {same_rows_layout(request, Shape::matrix(DType::f64, in.rows, 1))};
  }
  const int columns = fold_axis_of(request) == FoldAxis::down ? in.cols : 1;
  return {numbers_layout(Shape::matrix(DType::f64, 1, columns))};
}

void reduce_exactly(Call& call) {
  const ConstView in = call.in();
  const FoldAxis axis = fold_axis_of(call);
  set_each_sample(call.out(), [&](int column, int row, int) {
    std::vector<double> terms;
    const int rows = axis == FoldAxis::across ? 1 : in.height;
    const int columns = axis == FoldAxis::down ? 1 : in.width;
    long double sum = 0;
    for (int y = row; y < row + rows; ++y) {
      for (int x = column; x < column + columns; ++x) sum += terms.emplace_back(in.at(x, y));
    }
    if (statistic_of(call) == Statistic::min) return std::ranges::min(terms);
    if (statistic_of(call) == Statistic::max) return std::ranges::max(terms);
    return static_cast<double>(statistic_of(call) == Statistic::sum ? sum : sum / terms.size());
  });
}

double* sums_of(const Call& call) { return call.out().row<double>(0); }

template <void (*Launch)(cuda::Queue&, const ConstView&, double*)>
Variant sum_rung(std::string name, std::string idea) {
  return gpu<Launch, input_of, sums_of>(std::move(name), std::move(idea))
      .needs("what=sum and axis=all", [](const Request& request) {
        return statistic_of(request) == Statistic::sum && fold_axis_of(request) == FoldAxis::all;
      });
}

// The result is f64 for either type, but four f32 elements are first added as f32.
Tolerance packed_sum_tolerance(const Request& request) {
  const Tolerance usual;
  return {.twice = usual.for_type(request.shape().dtype)};
}

}  // namespace

Operation reduce() {
  return {
      .name = "reduce",
      .title = "Reduce",
      .summary =
          "Folds a matrix, or each of its rows or columns, into one f64 number. A NaN among "
          "the elements gives NaN.",
      .inputs = {matrix_input()},
      .parameters = {choice("what", {"sum", "min", "max", "mean"}).help("The number to find."),
                     choice("axis", {"all", "0", "1"})
                         .help(
                             "As in NumPy: 0 gives a result for each column, and 1 for each row.")},
      .layout = reduced_layout,
      .flops = samples_of,
      .reference = reduce_exactly,
      .cases = array_cases({"what=sum", "what=min"}) +
               array_cases({"what=mean,axis=0", "what=max,axis=1"}),
      .workloads = {array_workload("reduce")},
      .variants =
          {
              cpu<reduce_on_host, reduction_of, sums_of>("A vectorised loop on all cores."),
              sum_rung<launch_sum_atomic>("atomic",
                                          "Every thread adds its element to one address."),
              sum_rung<launch_sum_shared>(
                  "shared", "Each block adds its elements in a tree in shared memory first."),
              sum_rung<launch_sum_shuffle>(
                  "shuffle", "The tree runs in registers, which the threads of a warp exchange."),
              sum_rung<launch_sum_cub>("cub", "NVIDIA's library of primitives."),
              gpu<launch_reduction, reduction_of, sums_of>(
                  "tuned", "Each thread folds many elements by itself, 16 bytes at a time.")
                  .within(packed_sum_tolerance),
          },
  };
}

}  // namespace warplight::ops
