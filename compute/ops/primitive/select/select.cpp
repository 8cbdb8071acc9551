#include <numeric>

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

void keep_on_cpu(Call& call, const ConstView& in, Selection selection) {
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

void keep_on_gpu(Call& call, cuda::Queue& queue, const ConstView& in, const Selection& selection) {
  auto* kept = queue.scratch<std::byte>(in.stride * in.height);
  const View out = make_column(
      call, launch_keep_flagged(queue, in, launch_flag_elements(queue, in, selection), kept));
  queue.timed({"copy", {.bytes = 2 * out.bytes()}},
              [&] { queue.copy(out.data, kept, out.stride * out.height); });
}

void select_on_gpu(Call& call, cuda::Queue& queue) {
  keep_on_gpu(call, queue, call.in(), selection_of(call));
}

void unique_on_cpu(Call& call) {
  const Storage sorted = call.temporary(call.shape());
  sort_on_host(call.in(), sorted.view());
  keep_on_cpu(call, sorted.view(), kDistinct);
}

void unique_on_gpu(Call& call, cuda::Queue& queue) {
  const Storage sorted = call.temporary(call.shape());
  launch_sort(queue, call.in(), sorted.view());
  keep_on_gpu(call, queue, sorted.view(), kDistinct);
}

/// Matrices with many equal elements, and NaNs of both signs.
TestCases repetitive_cases(const std::string& settings) {
  TestCases cases;
  for (const DType dtype : {DType::f32, DType::f64}) {
    cases.push_back({settings, [dtype] {
                       std::vector rows(123, std::vector<double>(45));
                       for (int i = 0; i < 123 * 45; ++i) rows[i / 45][i % 45] = i * i % 101 - 50;
                       rows[3][4] = NAN;
                       rows[5][6] = -NAN;
                       rows[7][8] = -HUGE_VAL;
                       return std::vector{matrix_of(rows, dtype)};
                     }});
  }
  return cases;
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
                         .range(-kLargest, kLargest)
                         .slider(-4, 4)
                         .help("The number to compare with.")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases =
          [] {
            TestCases cases = array_cases({"value=-0.999"});
            for (const std::string test : {"above", "below", "equal", "unequal", "finite"}) {
              cases = cases + repetitive_cases("value=-1,keep=" + test);
            }
            return cases;
          },
      .variants = {cpu([](Call& call) { keep_on_cpu(call, call.in(), selection_of(call)); },
                       "Each core counts what it keeps, and then writes it."),
                   gpu<select_on_gpu>("cub", "A running count of the flags gives each its place.")},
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
      .cases = [] { return array_cases({""}) + repetitive_cases(""); },
      .variants = {cpu(unique_on_cpu, "Sorts on all cores, and keeps the first of each run."),
                   gpu<unique_on_gpu>("cub", "A radix sort, and a selection of each run's first.")},
  };
}

}  // namespace warplight::ops
