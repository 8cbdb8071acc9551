#pragma once

#include <span>

#include "compute/core/facts/facts.hpp"
#include "compute/core/memory/memory.hpp"
#include "compute/core/value/shape.hpp"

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
  ConstCsrView csr() const;

 private:
  Storage storage_;
};

/// Only an image, or an array of the types that images have, knows a white and can be a picture.
Facts possible_facts(const Shape& shape, Facts facts);

/// An immutable image, matrix, sparse matrix or table. Its data is on the host, on GPUs or on
/// both, and is copied only when someone asks for it elsewhere. Copies of a Value share the data,
/// and any thread may use one.
class Value {
 public:
  Value() = default;
  /// Takes storage that has been filled. Nothing writes to it afterwards.
  explicit Value(Storage storage, Facts facts = {});

  explicit operator bool() const { return data_ != nullptr; }

  /// Never the same for two values, so caches use it as a key.
  std::uint64_t id() const;
  const Shape& shape() const;
  const Facts& facts() const;

  /// Another value with the same numbers, which are not copied.
  Value with_facts(Facts facts) const;

  bool is_at(Location location) const;

  /// The data, which must be on the host already. Stays valid while the value lives.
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
