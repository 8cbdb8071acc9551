#include <algorithm>
#include <bit>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/primitive/sort/kernels.hpp"
#include "compute/ops/primitive/sort/radix.hpp"

namespace warplight::ops {
namespace {

/// Bits that are in the same order as the numbers.
template <class T>
auto ordered_bits(T number) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits kSign = Bits{1} << (8 * sizeof(T) - 1);
  const auto bits = std::bit_cast<Bits>(number);
  const Bits flipped = (Bits{0} - bits / kSign) | kSign;
  return std::isnan(number) ? ~Bits{0} : bits ^ flipped;
}

void sort_exactly(Call& call) {
  set_each_sample(call.out(), [&](int x, int y, int) { return call.in().at(x, y); });
  const std::span numbers(call.out().row<double>(0), call.shape().samples());
  std::ranges::sort(numbers);
  if (call.arguments().boolean("descending")) std::ranges::reverse(numbers);
}

}  // namespace

void sort_ascending(const Call& call, const ConstView& in, const View& out) {
  if (launched<launch_sort>(call, in, out)) return;
  const Memory spare = allocate_host(in.stride * in.height);
  with_real_type(in.dtype, [&]<class T>(T) {
    const T* from = in.row<T>(0);
    for (int pass = 0; pass < static_cast<int>(sizeof(T)); ++pass) {
      T* to = reinterpret_cast<T*>(pass % 2 == 0 ? spare->data : out.data);
      radix_pass(
          in.samples(), [=](std::int64_t i) { return ordered_bits(from[i]) >> 8 * pass & 0xFF; },
          [=](std::int64_t i, std::int64_t place) { to[place] = from[i]; }, false);
      from = to;
    }
  });
}

void sort_all_elements(Call& call) {
  const View out = call.out();
  sort_ascending(call, call.in(), out);
  if (!call.arguments().boolean("descending") || launched<launch_reverse>(call, out)) return;
  with_real_type(out.dtype, [&]<class T>(T) {
    T* array = out.row<T>(0);
    for_each_span(out.samples() / 2, 1, [&](std::int64_t first, std::int64_t end) {
      std::swap_ranges(array + first, array + end,
                       std::reverse_iterator(array + out.samples() - first));
    });
  });
}

Operation sort_elements() {
  return {
      .name = "sort",
      .title = "Sort",
      .summary = "Puts all the elements in order, row after row. NaN counts as the largest.",
      .inputs = {matrix_input()},
      .parameters = {boolean("descending", false).help("Puts the largest first.")},
      .layout = [](const Request& request) { return numbers_layout(request.shape()); },
      .reference = sort_exactly,
      .tolerance = kExact,
      .cases = array_cases({"", "descending=true"}),
      .workloads = {array_workload("sort")},
      .variants = cpu_and_gpu(sort_all_elements, "A radix sort on all cores, a byte at a time.",
                              "cub", "A radix sort that makes one sweep for each byte."),
  };
}

}  // namespace warplight::ops
