#include "compute/ops/measure/objects/objects.hpp"

#include <climits>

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

Objects objects_of(Call& call) {
  Objects objects{{call.in()}};
  if (!may_be_labels(call)) return objects;
  const ObjectNumbers numbers = scan_objects(call);
  const bool are_several = numbers.least < numbers.most;
  if (!numbers.are_whole || !(are_several || call.facts().is_labels())) return objects;
  if (numbers.least <= numbers.most) {
    if (numbers.least < INT_MIN || numbers.most > INT_MAX) {
      // Every large f32 is whole, and infinity too, so there it is no sign of labels.
      if (call.shape().dtype == DType::f32 || std::isinf(numbers.most - numbers.least))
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

Mask parting_of(Call& call) {
  if (!is_integer(call.shape().dtype)) return objects_of(call).mask;
  return {.pixels = call.in(), .by_value = may_be_labels(call)};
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
