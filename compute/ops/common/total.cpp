#include "compute/ops/common/total.hpp"

#include <numeric>

#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops {

double total_of(Call& call, const ConstView& counts) {
  unsigned long long total = 0;
  call.untimed([&] {
    if constexpr (kBuiltWithCuda) {
      if (cuda::Queue* queue = queue_of(call)) {
        total = total_on_gpu(*queue, counts);
        return;
      }
    }
    total = std::reduce(counts.row<int>(0), counts.row<int>(0) + counts.samples(), 0ULL);
  });
  return static_cast<double>(total);
}

}  // namespace warplight::ops
