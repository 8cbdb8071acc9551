#pragma once

#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/table/keys/kernels.hpp"

namespace warplight::ops {

inline constexpr int kNoRow = -1;

struct WidenLeaders {
  const int* leader_of;
  std::uint64_t* keys;

  WARPLIGHT_PORTABLE void operator()(int row) const { keys[row] = leader_of[row]; }
};

struct NumberRuns {
  RunList runs;
  int* run_led_by;

  WARPLIGHT_PORTABLE void operator()(int run) const { run_led_by[runs.key(run)] = run; }
};

/// Finds the run of right rows that a left row matches, and so how many rows it will give.
struct Probe {
  Keys left;
  Leaders right;
  RunList runs;
  const int* run_led_by;
  bool keeps_unmatched;
  int* run_of;
  std::int64_t* amounts;
  int* is_matched;  ///< By right leader. Null if nobody asks.

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const int leader = left.is_complete(row) ? right.find(left, row) : Leaders::kEmpty;
    const int run = run_of[row] = leader == Leaders::kEmpty ? kNoRow : run_led_by[leader];
    amounts[row] = run == kNoRow ? int{keeps_unmatched} : runs.end(run) - runs.first(run);
    if (run != kNoRow && is_matched != nullptr && load_atomically(is_matched + leader) == 0)
      store_atomically(is_matched + leader, 1);
  }
};

struct IsUnmatched {
  const int* leader_of;
  const int* is_matched;

  WARPLIGHT_PORTABLE bool operator()(int row) const { return is_matched[leader_of[row]] == 0; }
};

struct RowPair {
  int left;
  int right;
};

/// Says which two rows make each row of the result. The work is shared out by rows of the result,
/// in stretches, so it is even however many matches one left row has.
struct PairRows {
  static constexpr int kStretch = 8;

  const std::int64_t* ends;  ///< The running total of Probe's amounts.
  int left_rows;
  const int* run_of;
  RunList runs;
  const int* unmatched;  ///< Right rows, which follow the first `paired` rows.
  int paired;
  int count;
  RowPair* pairs;

  WARPLIGHT_PORTABLE void operator()(int stretch) const {
    int left = 0;
    for (int row = stretch * kStretch; row < lesser((stretch + 1) * kStretch, count); ++row) {
      if (row >= paired) {
        pairs[row] = {kNoRow, unmatched[row - paired]};
        continue;
      }
      const auto is_spent = [&](int candidate) { return ends[candidate] <= row; };
      if (is_spent(left) && is_spent(++left)) left = bisect(left, left_rows, is_spent);
      const int run = run_of[left];
      pairs[row] = {left, run == kNoRow ? kNoRow : runs.order[runs.end(run) - (ends[left] - row)]};
    }
  }
};

/// Where a column of the result comes from. A key comes from whichever side has the row.
struct JoinedColumn {
  struct Side {
    int column = -1;
    const int* words = nullptr;  ///< For a text key, each word's number in the result.
    const double* cells =
        nullptr;  ///< In place of the column's, for numbers that are matched as text.
  };

  Side left;
  Side right;
};

struct JoinCells {
  ConstCells left;
  ConstCells right;
  const RowPair* pairs;
  const JoinedColumn* plan;
  Cells out;

  WARPLIGHT_PORTABLE static double read(const ConstCells& table, int row, JoinedColumn::Side side) {
    if (row == kNoRow || side.column < 0) return NAN;
    const double cell = side.cells != nullptr ? side.cells[row] : table.at(row, side.column);
    return side.words == nullptr || std::isnan(cell) ? cell : side.words[static_cast<int>(cell)];
  }

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const RowPair pair = pairs[at.row];
    const JoinedColumn& column = plan[at.column];
    out.at(at.row, at.column) = pair.left != kNoRow && column.left.column >= 0
                                    ? read(left, pair.left, column.left)
                                    : read(right, pair.right, column.right);
  }
};

}  // namespace warplight::ops
