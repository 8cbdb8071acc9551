#pragma once

#include "compute/ops/table/keys/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

/// Builds the Keys of one input, and keeps the memory that they point to.
class KeyList {
 public:
  KeyList(const Dispatcher& dispatcher, int input);

  /// For sorting, where equal numbers are ties however they are spelled.
  void add_ordered(int column, bool descending);
  /// For grouping, where 1.10 is not 1.1.
  void add_distinct(int column);

  // These are the parts of a key, for one that is to be matched with another table's.

  /// `cells` stand in for the column's own, unless they are empty.
  Keys::Key add_words(int column, const std::vector<int>& ranks, std::size_t words,
                      const Array<double>& cells = {}, bool descending = false);
  /// `finer` has a number for each row that breaks ties, or is empty.
  void add_numbers(int column, const std::vector<double>& finer, bool descending = false);

  const Keys& keys() const { return keys_; }

 private:
  void add_text(int column, bool descending);
  void count_column();

  Dispatcher dispatcher_;
  const Columns& columns_;
  Keys keys_{};
  int column_count_ = 0;
  std::vector<Memory> held_;
};

/// Puts some rows in the order of their keys. Ties keep their order.
Array<int> sorted_rows(const Dispatcher& dispatcher, const Keys& keys, Array<int> rows);

struct Grouping {
  Array<int> slots;
  Leaders leaders;
  Array<int> leader_of;  ///< For each row.
};

Grouping group_by_hash(const Dispatcher& dispatcher, const Keys& keys);

}  // namespace warplight::ops
