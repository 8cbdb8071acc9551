#pragma once

#include "compute/ops/table/keys/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

/// The words of some text columns together, each once, in the order of their characters' codes.
std::vector<std::string> alphabet_of(std::initializer_list<const Column*> columns);

/// Where each word of a column stands in an alphabet that has them all.
std::vector<int> ranks_in(const std::vector<std::string>& alphabet, const Column& column);

/// Builds the Keys of one input, and keeps the memory that they point to.
class KeyList {
 public:
  KeyList(const Place& place, int input);

  /// Text that is to be matched with another table's needs an `alphabet` of both.
  void add(int column, bool descending = false, const std::vector<std::string>* alphabet = nullptr);

  const Keys& keys() const { return keys_; }

 private:
  Place place_;
  const Columns& columns_;
  Keys keys_{};
  std::vector<Array<int>> ranks_;
};

/// Puts some rows in the order of their keys. Ties keep their order.
Array<int> sorted_rows(const Place& place, const Keys& keys, Array<int> rows);

struct Grouping {
  Array<int> slots;
  Leaders leaders;
  Array<int> leader_of;  ///< For each row.
};

Grouping group_by_hash(const Place& place, const Keys& keys);

}  // namespace warplight::ops
