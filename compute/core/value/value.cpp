#include "compute/core/value/value.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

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

std::optional<Storage> ConstStorage::shared(const Tile& own, const Tile& part) const {
  const std::vector<RowRun> runs = shared_rows(own, part);
  if (runs.size() != 1) return std::nullopt;
  const Shape cut = shape_of_tile(shape(), part);
  const Memory& all = storage_.arrays.front();
  const Memory rows(new Block{storage_.view().row(runs[0].from), cut.array_sizes()[0], location()},
                    [all](const Block* block) { delete block; });
  return Storage{cut, {rows}};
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
  std::shared_ptr<const TileSource> source;

  std::optional<ConstStorage> find(Location location) {
    const std::scoped_lock lock(mutex);
    for (const ConstStorage& copy : copies) {
      if (copy.location() == location) return copy;
    }
    return std::nullopt;
  }
};

Value::Value(const Shape& shape, Facts facts, std::shared_ptr<const TileSource> source)
    : data_(std::make_shared<Data>()) {
  static std::atomic<std::uint64_t> last_id = 0;
  data_->id = ++last_id;
  data_->shape = shape;
  data_->facts = possible_facts(shape, std::move(facts));
  data_->source = std::move(source);
}

Value::Value(Storage storage, Facts facts) : Value(storage.shape, std::move(facts), nullptr) {
  data_->copies.emplace_back(std::move(storage));
}

std::uint64_t Value::id() const { return data_->id; }
const Shape& Value::shape() const { return data_->shape; }
const Facts& Value::facts() const { return data_->facts; }
bool Value::is_at(Location location) const { return data_->find(location).has_value(); }
ConstStorage Value::host() const { return fetch(Location::host, nullptr); }

std::shared_ptr<const TileSource> Value::source() const {
  const std::scoped_lock lock(data_->mutex);
  return data_->source;
}

void Value::load(const Monitor& monitor) const {
  const std::shared_ptr<const TileSource> from = source();
  if (!from) return;
  Storage all = from->read(whole_of(shape()), monitor);
  const std::scoped_lock lock(data_->mutex);
  if (std::exchange(data_->source, nullptr)) data_->copies.emplace_back(std::move(all));
}

Value Value::part(const Tile& tile, const Monitor& monitor, Device* device) const {
  if (const auto from = source()) return Value(from->read_for(device, tile, monitor), facts());
  const Tile whole = whole_of(shape());
  if (tile == whole) return *this;
  if (std::optional<Storage> rows = nearest().shared(whole, tile)) {
    Value shared(*std::move(rows), facts());
    if (is_at(Location::host) && !shared.is_at(Location::host))
      shared.data_->copies.emplace_back(*host().shared(whole, tile));
    return shared;
  }
  Storage copy = Storage::allocate(shape_of_tile(shape(), tile));
  copy_shared_rows(host().view(), whole, copy.view(), tile);
  return Value(std::move(copy), facts());
}

void Value::each_tile(const Monitor& monitor, const TileSource::Visit& visit) const {
  const std::shared_ptr<const TileSource> from = source();
  from ? from->each_tile(monitor, visit) : visit(whole_of(shape()), host());
}

ConstStorage Value::nearest() const {
  load({});
  const std::scoped_lock lock(data_->mutex);
  return *std::max_element(
      data_->copies.begin(), data_->copies.end(),
      [](const auto& a, const auto& b) { return a.location() < b.location(); });
}

ConstStorage Value::fetch(Location location, Device* device) const {
  load({});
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
  if (auto from = source()) return {shape(), std::move(facts), std::move(from)};
  return Value((is_at(Location::host) ? host() : nearest()).shared(shape()), std::move(facts));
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
