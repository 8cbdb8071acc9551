#include <numeric>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/primitive/arrays.hpp"
#include "compute/ops/primitive/select/kernels.hpp"
#include "compute/ops/primitive/sort/kernels.hpp"

namespace warplight::ops {
namespace {

constexpr Selection kDistinct{Selection::Test::first_of_run};

Selection selection_of(const Request& request) {
  return {request.arguments().choice<Selection::Test>("keep"), request.arguments().real("value")};
}

View make_column(Call& call, std::int64_t length) {
  if (length == 0)
    throw Error("no element is kept, and a matrix cannot be empty; change keep= or value=");
  return call.make(0, numbers_layout(Shape::matrix(call.shape().dtype, length, 1))).view();
}

[[maybe_unused]] void keep_on_gpu(cuda::Queue& queue, Call& call, const ConstView& in,
                                  const Selection& selection) {
  auto* kept = queue.scratch<std::byte>(in.stride * in.height);
  const View out = make_column(
      call, launch_keep_flagged(queue, in, launch_flag_elements(queue, in, selection), kept));
  queue.timed({"copy", {.bytes = 2 * out.bytes()}},
              [&] { queue.copy(out.data, kept, out.stride * out.height); });
}

void keep(Call& call, const ConstView& in, Selection selection) {
  if (launched<keep_on_gpu>(call, std::ref(call), in, selection)) return;
  const ArrayParts parts(in.samples());
  std::vector<std::int64_t> before(parts.count() + 1);
  with_real_type(in.dtype, [&]<class T>(T) {
    const T* array = in.row<T>(0);
    parts.for_each([&, selection](int part, std::int64_t first, std::int64_t end) {
      std::int64_t count = 0;
      for (std::int64_t i = first; i < end; ++i) count += selection.keeps(array, i) ? 1 : 0;
      before[part + 1] = count;
    });
    std::partial_sum(before.begin(), before.end(), before.begin());
    T* out = make_column(call, before.back()).row<T>(0);
    // Writing every element, and stepping on only after a kept one, has no branch to mispredict.
    parts.for_each([&, selection](int part, std::int64_t i, std::int64_t) {
      for (std::int64_t place = before[part]; place < before[part + 1]; ++i) {
        out[place] = array[i];
        place += selection.keeps(array, i) ? 1 : 0;
      }
    });
  });
}

void run_select(Call& call) { keep(call, call.in(), selection_of(call)); }

void run_unique(Call& call) {
  const Storage sorted = call.temporary(call.shape());
  sort_ascending(call, call.in(), sorted.view());
  keep(call, sorted.view(), kDistinct);
}

/// Many equal elements, and NaNs of both signs.
std::vector<Value> repetitive_matrix(DType dtype) {
  std::vector rows(123, std::vector<double>(45));
  for (int i = 0; i < 123 * 45; ++i) rows[i / 45][i % 45] = i * i % 101 - 50;
  rows[3][4] = NAN;
  rows[5][6] = -NAN;
  rows[7][8] = -HUGE_VAL;
  return {matrix_of(rows, dtype)};
}

TestCases repetitive_cases(const std::vector<std::string>& settings) {
  return each_with_each(settings, {DType::f32, DType::f64}, repetitive_matrix);
}

}  // namespace

Operation select_elements() {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return {
      .name = "select",
      .title = "Select",
      .summary = "Gathers the elements that pass a test into one column, in their order.",
      .inputs = {matrix_input()},
      .parameters = {choice("keep", {"above", "below", "equal", "unequal", "finite"})
                         .help("How an element must compare with the value, or that it be finite."),
                     real("value", 0)
                         .not_with("keep", {"finite"})
                         .range(-kLargest, kLargest)
                         .slider(-4, 4)
                         .help("The number to compare with.")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases =
          array_cases({"value=-0.999"}) +
          repetitive_cases({"value=-1,keep=above", "value=-1,keep=below", "value=-1,keep=equal",
                            "value=-1,keep=unequal", "value=-1,keep=finite"}),
      .variants = cpu_and_gpu(run_select, "Each core counts what it keeps, and then writes it.",
                              "cub", "A running count of the flags gives each its place."),
  };
}

Operation unique_elements() {
  return {
      .name = "unique",
      .title = "Unique values",
      .summary =
          "Lists the different values in one column, in ascending order. All NaNs count as one.",
      .inputs = {matrix_input()},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases = array_cases({""}) + repetitive_cases({""}),
      .variants = cpu_and_gpu(run_unique, "Sorts on all cores, and keeps the first of each run.",
                              "cub", "A radix sort, and a selection of each run's first."),
  };
}

}  // namespace warplight::ops
