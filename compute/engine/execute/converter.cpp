#include "compute/engine/execute/converter.hpp"

namespace warplight::engine {

ConstStorage Converter::adapt(const ConstStorage& from, const Shape& shape, Conversion conversion,
                              float opaque) {
  const Shape& old = from.shape();
  const bool same_bytes = old.dtype == shape.dtype && old.stride() == shape.stride();
  if (same_bytes && conversion == Conversion::plain) return ConstStorage(from.shared(shape));
  if (shape.kind != Kind::sparse) {
    const Storage to = Storage::allocate(shape, allocator_);
    run(from.view(), to.view(), conversion, opaque);
    return ConstStorage(to);
  }
  const Storage to{shape, {from.arrays()[0], from.arrays()[1], allocator_(shape.array_sizes()[2])}};
  run({from.csr().values, old.dtype, shape.entries, 1},
      {to.csr().values, shape.dtype, shape.entries, 1}, conversion, opaque);
  return ConstStorage(to);
}

ConstStorage Converter::adapt_bits(const ConstStorage& from, const Shape& shape) {
  const ConstStorage bits(from.shared(from.shape().with_dtype(DType::i32)));
  return ConstStorage(adapt(bits, shape.with_dtype(DType::i32)).shared(shape));
}

void Converter::copy_channels(const ChannelCopy& copy) {
  timed("copy channels", copy.bytes(), [&] { Dispatcher(gpu_).copy_channels(copy); });
}

void Converter::copy_shared_rows(const ConstView& from, const Tile& from_tile, const View& to,
                                 const Tile& to_tile) {
  timed("copy tile", 2 * lesser(from.bytes(), to.bytes()),
        [&] { Dispatcher(gpu_).copy_shared_rows(from, from_tile, to, to_tile); });
}

void Converter::run(const ConstView& from, const View& to, Conversion conversion, float opaque) {
  timed(name_of(conversion), from.bytes() + to.bytes(),
        [&] { Dispatcher(gpu_).convert(from, to, conversion, opaque); });
}

void Converter::timed(const char* name, double bytes, const std::function<void()>& work) {
  if (gpu_ != nullptr) return work();  // Its launches time themselves.
  const Stopwatch watch;
  work();
  timings_.push_back({.name = name,
                      .activity = Activity::cpu,
                      .ms = watch.elapsed_ms(),
                      .cost = {.bytes = bytes},
                      .start_ms = timings_.empty() ? 0 : timings_.back().end_ms()});
}

}  // namespace warplight::engine
