#include "compute/ops/measure/objects/objects.hpp"

#include <climits>

#include "compute/ops/measure/measurement.hpp"

namespace warplight::ops {
namespace {

bool may_be_labels(const Request& request) {
  const Facts& facts = request.facts();
  return facts.role != Role::mask && !facts.is_shaded && !request.arguments().boolean("binary");
}

void write_keys(const Dispatcher& dispatcher, const WriteKeys& job) {
  const ConstView& in = job.mask.pixels;
  dispatcher.cells(moving("read labels", in.bytes() + 4.0 * static_cast<double>(in.samples())),
                   in.height, in.width, job);
}

/// The keys that are not zero, in ascending order.
std::vector<int> distinct_among(std::vector<int> keys) {
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());  // Most lie in long runs.
  std::erase(keys, 0);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

}  // namespace

Parameter binary_parameter() {
  return boolean("binary", false)
      .help(
          "Takes all pixels but zero as one kind. Otherwise different whole numbers are different "
          "objects.");
}

ObjectNumbers scan_objects(Call& call) {
  const ScanObjects job{call.in()};
  return dispatcher_of(call).fold(moving("scan numbers", job.pixels.bytes()),
                                  job.runs_in_row() * job.pixels.height, job,
                                  4 * ScanObjects::kRun);
}

namespace {

/// Without its pixels.
Objects objects_among(const Request& request, const ObjectNumbers& numbers) {
  Objects objects;
  const bool are_several = numbers.least < numbers.most;
  if (!numbers.are_whole || !(are_several || request.facts().is_labels())) return objects;
  if (numbers.least <= numbers.most) {
    if (numbers.least < INT_MIN || numbers.most > INT_MAX) {
      // Every large f32 is whole, and infinity too, so there it is no sign of labels.
      if (request.shape().dtype == DType::f32 || std::isinf(numbers.most - numbers.least))
        return objects;
      throw Error(
          "labels must lie within ±{}, but these go from {} to {}; binary=true takes them as a "
          "mask",
          INT_MAX, numbers.least, numbers.most);
    }
    objects.least = static_cast<int>(numbers.least);
    objects.most = static_cast<int>(numbers.most);
  }
  objects.mask.by_value = true;
  return objects;
}

}  // namespace

bool is_known_as_labels(const Request& request) {
  return may_be_labels(request) && request.facts().is_labels() && is_integer(request.shape().dtype);
}

Mask mask_of(const Call& call, bool by_value) {
  return {call.in(), false, by_value, call.shape().planes};
}

Objects objects_of(Call& call) {
  require_numbered_pixels(call.shape());
  Objects objects = may_be_labels(call) ? objects_among(call, scan_objects(call)) : Objects{};
  objects.mask = mask_of(call, objects.mask.by_value);
  return objects;
}

Mask parting_of(Call& call) {
  return is_integer(call.shape().dtype) ? mask_of(call, may_be_labels(call))
                                        : objects_of(call).mask;
}

bool goes_by_value(TiledCall& whole) {
  if (!may_be_labels(whole)) return false;
  if (is_known_as_labels(whole)) return true;
  ObjectNumbers all;
  whole.pass(whole.tiles(), [&](Call& call, int /*index*/) {
    return [&, own = scan_objects(call)] { all.merge(own); };
  });
  return objects_among(whole, all).mask.by_value;
}

bool parts_by_value(TiledCall& whole) {
  return is_integer(whole.shape().dtype) ? may_be_labels(whole) : goes_by_value(whole);
}

DenseLabels dense_labels_of(Call& call, const Objects& objects) {
  const ConstView& in = objects.mask.pixels;
  constexpr std::int64_t kAlwaysAffordable = 1 << 16;
  const bool are_dense =
      objects.least >= 0 && objects.most <= greater(in.samples(), kAlwaysAffordable);
  DenseLabels dense{in, objects.most};
  if (are_dense && in.dtype == DType::i32) return dense;

  const Dispatcher dispatcher(call, call.device());
  dense.storage = call.temporary(Shape::matrix(DType::i32, in.height, in.width));
  dense.labels = dense.storage.view();
  int* keys = dense.storage.view().row<int>(0);
  write_keys(dispatcher, {objects.mask, keys});
  if (are_dense) return dense;

  dense.numbers = dispatcher.upload(distinct_among(dispatcher.download(keys, in.samples())));
  dense.highest = dense.numbers.count();
  write_keys(dispatcher, {objects.mask, keys, dense.numbers.data(), dense.highest});
  return dense;
}

}  // namespace warplight::ops
