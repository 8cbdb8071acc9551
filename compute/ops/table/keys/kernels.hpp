#pragma once

#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

/// The columns by which rows are sorted, grouped or matched, read as integers in the wanted order.
struct Keys {
  static constexpr int kMostColumns = 8;
  /// A column of long ids makes two: its cells, and what they lack of their exact values.
  static constexpr int kMost = 2 * kMostColumns;
  static constexpr std::uint64_t kMissing = ~std::uint64_t{0};

  struct Key {
    int column;
    int words;
    const int* ranks;     ///< For text: each word's place in the alphabet. Null for numbers.
    const double* cells;  ///< One for each row, in place of the column's; or null.
    bool descending;
  };

  ConstCells table;
  Key keys[kMost];
  int count;

  WARPLIGHT_PORTABLE double cell_of(int row, const Key& key) const {
    return key.cells != nullptr ? key.cells[row] : table.at(row, key.column);
  }

  /// A missing cell comes last in either direction.
  WARPLIGHT_PORTABLE std::uint64_t at(int row, int which) const {
    const Key& key = keys[which];
    const double cell = cell_of(row, key);
    if (std::isnan(cell)) return kMissing;
    if (key.ranks == nullptr)
      return key.descending ? ~ordered_bits_of(cell) : ordered_bits_of(cell);
    const int rank = key.ranks[static_cast<int>(cell)];
    return key.descending ? key.words - 1 - rank : rank;
  }

  WARPLIGHT_PORTABLE bool is_complete(int row) const {
    for (int key = 0; key < count; ++key) {
      if (std::isnan(cell_of(row, keys[key]))) return false;
    }
    return true;
  }

  WARPLIGHT_PORTABLE std::uint64_t hash(int row) const {
    std::uint64_t bits = 0;
    for (int key = 0; key < count; ++key) bits = hashed(bits, at(row, key));
    return bits;
  }

  WARPLIGHT_PORTABLE bool match(int row, const Keys& other, int other_row) const {
    for (int key = 0; key < count; ++key) {
      if (at(row, key) != other.at(other_row, key)) return false;
    }
    return true;
  }
};

struct ReadKey {
  Keys keys;
  int which;
  const int* rows;
  std::uint64_t largest;  ///< Stands for a missing cell, so that text needs few bits.
  std::uint64_t* out;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    out[index] = lesser(keys.at(rows[index], which), largest);
  }
};

/// A hash table with one row for each distinct key: its leader. A slot holds only the row's number,
/// so that one compare-and-swap claims it however wide the key is.
struct Leaders {
  static constexpr int kEmpty = -1;

  Keys keys;
  int* slots;
  std::uint32_t mask;

  /// The leader whose key equals that of a row of any table, or kEmpty.
  WARPLIGHT_PORTABLE int find(const Keys& wanted, int row) const {
    for (std::uint64_t slot = wanted.hash(row);; ++slot) {
      const int leader = slots[slot & mask];
      if (leader == kEmpty || wanted.match(row, keys, leader)) return leader;
    }
  }
};

struct FindLeader {
  Leaders leaders;
  int most_probes;
  int* is_too_full;
  int* leader_of;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    std::uint64_t slot = leaders.keys.hash(row);
    for (int probes = 0; probes < most_probes; ++probes, ++slot) {
      int* const held = leaders.slots + (slot & leaders.mask);
      // A slot changes only once. Reading it first spares the rows of a large group the atomic.
      int leader = load_atomically(held);
      if (leader == Leaders::kEmpty) leader = swap_if_equal(held, Leaders::kEmpty, row);
      if (leader == Leaders::kEmpty || leaders.keys.match(row, leaders.keys, leader)) {
        leader_of[row] = leader == Leaders::kEmpty ? row : leader;
        return;
      }
      if (load_atomically(is_too_full) != 0) return;
    }
    store_atomically(is_too_full, 1);
  }
};

}  // namespace warplight::ops
