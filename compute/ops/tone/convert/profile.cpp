#include "compute/ops/tone/convert/profile.hpp"

#include "compute/core/device.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/tone/convert/kernels.hpp"

namespace warplight::ops::tone {

std::shared_ptr<const ColourTable> profile_table(const Request& request) {
  if (request.shape().kind != Kind::image) return nullptr;
  return colour_table(request.facts(), colour_channels(request.layout()));
}

void leave_profile(Call& call, const ColourTable& table, const View& out, bool encodes) {
  ProfileJob job{{call.in(), call.facts().alpha}, out, table.lookup(), encodes};
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) {
      const auto bytes = std::as_bytes(std::span(table.numbers));
      const Memory copy = call.allocate(bytes.size());
      call.device()->upload(copy->data, bytes.data(), bytes.size());
      job.lookup = table.lookup(reinterpret_cast<const float*>(copy->data));
      return launch_profile(*queue, job);
    }
  }
  call.phase("apply profile");
  for_each_row(
      out,
      [job](int y) {
        for (int x = 0; x < job.out.width; ++x) job(x, y);
      },
      20);
}

}  // namespace warplight::ops::tone
