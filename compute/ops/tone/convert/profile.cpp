#include "compute/ops/tone/convert/profile.hpp"

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/tone/convert/kernels.hpp"

namespace warplight::ops::tone {

std::shared_ptr<const ColourTable> profile_table(const Request& request) {
  if (request.shape().kind != Kind::image) return nullptr;
  return colour_table(request.facts(), colour_channels(request.layout()));
}

void leave_profile(Call& call, const ColourTable& table, const View& out, bool encodes) {
  const Dispatcher dispatcher = dispatcher_of(call);
  const Array<float> copy = dispatcher.is_gpu() ? dispatcher.upload(table.numbers) : Array<float>();
  const ColourLookup lookup = dispatcher.is_gpu() ? table.lookup(copy.data()) : table.lookup();
  dispatcher.grid(moving("apply profile", call.in().bytes() + out.bytes()), out.width, out.height,
                  LeaveProfile{{call.in(), call.facts().alpha}, out, lookup, encodes}, 60);
}

}  // namespace warplight::ops::tone
