#include "compute/core/value/value.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

#include "compute/core/device.hpp"
#include "compute/core/error.hpp"

namespace warplight {

Storage Storage::allocate(const Shape& shape, const Allocator& allocator) {
  Storage storage{shape, {}};
  for (const std::size_t size : shape.array_sizes()) storage.arrays.push_back(allocator(size));
  return storage;
}

CsrView Storage::csr() const {
  return {reinterpret_cast<std::int32_t*>(arrays.at(0)->data),
          reinterpret_cast<std::int32_t*>(arrays.at(1)->data),
          arrays.at(2)->data,
          shape.dtype,
          shape.rows,
          shape.cols,
          shape.entries};
}

ConstCsrView ConstStorage::csr() const {
  const CsrView view = storage_.csr();
  return {view.offsets, view.columns, view.values, view.dtype, view.rows, view.cols, view.entries};
}

Facts possible_facts(const Shape& shape, Facts facts) {
  const bool has_white =
      shape.kind == Kind::image || shape.dtype == DType::u8 || shape.dtype == DType::u16;
  if (facts.role == Role::picture && !has_white) facts.role = Role::measurement;
  return facts;
}

struct Value::Data {
  std::uint64_t id = 0;
  Shape shape;
  Facts facts;
  std::mutex mutex;  // Guards `copies`, and is never held during a transfer.
  std::vector<ConstStorage> copies;

  std::optional<ConstStorage> find(Location location) {
    const std::scoped_lock lock(mutex);
    for (const ConstStorage& copy : copies) {
      if (copy.location() == location) return copy;
    }
    return std::nullopt;
  }
};

Value::Value(Storage storage, Facts facts) : data_(std::make_shared<Data>()) {
  static std::atomic<std::uint64_t> last_id = 0;
  data_->id = ++last_id;
  data_->shape = storage.shape;
  data_->facts = possible_facts(storage.shape, std::move(facts));
  data_->copies.emplace_back(std::move(storage));
}

std::uint64_t Value::id() const { return data_->id; }
const Shape& Value::shape() const { return data_->shape; }
const Facts& Value::facts() const { return data_->facts; }
bool Value::is_at(Location location) const { return data_->find(location).has_value(); }
ConstStorage Value::host() const { return fetch(Location::host, nullptr); }

ConstStorage Value::nearest() const {
  const std::scoped_lock lock(data_->mutex);
  return *std::max_element(
      data_->copies.begin(), data_->copies.end(),
      [](const auto& a, const auto& b) { return a.location() < b.location(); });
}

ConstStorage Value::fetch(Location location, Device* device) const {
  if (auto found = data_->find(location)) return *std::move(found);
  if (device == nullptr) throw std::logic_error("a value was read where it is not");

  // Between two GPUs, data goes by way of the host.
  const ConstStorage source =
      location == Location::host ? nearest() : fetch(Location::host, device);
  const ConstStorage copy(device->transfer(source));

  const std::scoped_lock lock(data_->mutex);
  for (const ConstStorage& other : data_->copies) {
    if (other.location() == location) return other;  // Another thread was faster.
  }
  return data_->copies.emplace_back(copy);
}

void Value::evict(Location location) const {
  if (location == Location::host || !is_at(Location::host)) return;
  const std::scoped_lock lock(data_->mutex);
  std::erase_if(data_->copies, [&](const auto& copy) { return copy.location() == location; });
}

Value Value::with_facts(Facts facts) const {
  const ConstStorage data = is_at(Location::host) ? host() : nearest();
  return Value({shape(), {data.arrays().begin(), data.arrays().end()}}, std::move(facts));
}

Value matrix_of(const std::vector<std::vector<double>>& rows, DType dtype) {
  Storage storage = Storage::allocate(
      Shape::matrix(dtype, std::ssize(rows), rows.empty() ? 0 : std::ssize(rows.front())));
  const View view = storage.view();
  for (int y = 0; y < view.height; ++y) {
    if (std::ssize(rows[y]) != view.width) {
      throw Error("row {} has {} values, but the first has {}", y + 1, rows[y].size(), view.width);
    }
    for (int x = 0; x < view.width; ++x) view.set(x, y, 0, rows[y][x]);
  }
  return Value(std::move(storage));
}

}  // namespace warplight
