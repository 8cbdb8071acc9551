#pragma once

#include <span>

#include "compute/core/facts/facts.hpp"
#include "compute/core/memory/memory.hpp"
#include "compute/core/timing/monitor.hpp"
#include "compute/core/value/tile.hpp"

namespace warplight {

class Device;

/// A value's arrays in one place. Holding this keeps them allocated.
struct Storage {
  Shape shape;
  std::vector<Memory> arrays;

  /// Room for `shape`, uninitialised.
  static Storage allocate(const Shape& shape, const Allocator& allocator = allocate_host);

  Location location() const { return arrays.front()->location; }
  View view() const { return shape.view_of(arrays.front()->data); }
  /// It must have one time.
  Volume volume() const { return {view(), shape.planes}; }
  CsrView csr() const;
};

/// Storage that is only read.
class ConstStorage {
 public:
  ConstStorage() = default;
  explicit ConstStorage(Storage storage) : storage_(std::move(storage)) {}

  const Shape& shape() const { return storage_.shape; }
  std::span<const Memory> arrays() const { return storage_.arrays; }
  Location location() const { return storage_.location(); }
  ConstView view() const { return storage_.view(); }
  ConstVolume volume() const { return storage_.volume(); }
  ConstCsrView csr() const;

  /// The same arrays, to be the data of a value.
  Storage shared(const Shape& as) const { return {as, storage_.arrays}; }
  /// The same for a tile, if its rows lie together here. This holds the tile `own`.
  std::optional<Storage> shared(const Tile& own, const Tile& part) const;

 private:
  Storage storage_;
};

/// Gives the data of a value by position, from a file or by working it out. Any thread may use it.
class TileSource {
 public:
  /// Is given each tile on the host. Calls come one at a time, but from any thread.
  using Visit = std::function<void(const Tile&, const ConstStorage&)>;

  virtual ~TileSource() = default;

  /// On the host.
  virtual Storage read(const Tile& tile, const Monitor& monitor) const = 0;
  /// The same, but on the GPU of `device` if it is made there. That may be null.
  virtual Storage read_for(Device* /*device*/, const Tile& tile, const Monitor& monitor) const {
    return read(tile, monitor);
  }
  /// Goes through all of the data in tiles that fit in memory, in the order of tiles_of.
  virtual void each_tile(const Monitor& monitor, const Visit& visit) const = 0;
};

/// Only an image, or an array of the types that images have, knows a white and can be a picture.
Facts possible_facts(const Shape& shape, Facts facts);

/// An immutable image, matrix, sparse matrix or table. Its data is on the host, on GPUs or on
/// both, and is copied only when someone asks for it elsewhere. The data of a deferred value is in
/// neither, and comes from its source. Copies of a Value share the data, and any thread may use
/// one.
class Value {
 public:
  Value() = default;
  /// Takes storage that has been filled. Nothing writes to it afterwards.
  explicit Value(Storage storage, Facts facts = {});

  /// A deferred image or matrix.
  Value(const Shape& shape, Facts facts, std::shared_ptr<const TileSource> source);

  explicit operator bool() const { return data_ != nullptr; }

  /// Never the same for two values, so caches use it as a key.
  std::uint64_t id() const;
  const Shape& shape() const;
  const Facts& facts() const;

  /// Another value with the same numbers, which are not copied.
  Value with_facts(Facts facts) const;

  bool is_at(Location location) const;

  /// Null unless the value is deferred.
  std::shared_ptr<const TileSource> source() const;
  /// Reads all of a deferred value into host memory, as asking for all its data also does.
  void load(const Monitor& monitor) const;

  /// A tile as a value. Planes that lie together in memory are shared where they are. Any others
  /// must be on the host, or deferred. A deferred one comes to the host, unless it is made on the
  /// GPU of `device`.
  Value part(const Tile& tile, const Monitor& monitor = {}, Device* device = nullptr) const;
  /// Goes through data that is on the host, which is one tile, or else deferred.
  void each_tile(const Monitor& monitor, const TileSource::Visit& visit) const;

  /// The data, which must not be on a GPU alone. Stays valid while the value lives.
  ConstStorage host() const;

  /// The data where it is cheapest to read: on a GPU if it is on one.
  ConstStorage nearest() const;

  /// The data at `location`. If it is not there yet, `device` copies it and times the copy.
  /// `device` may be null where no GPU is involved.
  ConstStorage fetch(Location location, Device* device) const;

  /// Frees the copy at `location` if the host has one too.
  void evict(Location location) const;

 private:
  struct Data;
  std::shared_ptr<Data> data_;
};

/// A host matrix, for instance `matrix_of({{1, 2}, {3, 4}})`.
Value matrix_of(const std::vector<std::vector<double>>& rows, DType dtype = DType::f64);

}  // namespace warplight
