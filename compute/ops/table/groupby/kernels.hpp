#pragma once

#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

enum class Statistic : std::uint8_t { count, sum, mean, min, max, key };

struct IsLeader {
  const int* leader_of;

  WARPLIGHT_PORTABLE bool operator()(int row) const { return leader_of[row] == row; }
};

/// Lets each leader's row say which group it leads.
struct NumberGroups {
  const int* leaders;
  int* group_led_by;

  WARPLIGHT_PORTABLE void operator()(int group) const { group_led_by[leaders[group]] = group; }
};

/// Any row may have won its group's slot, but a key is spelled as in the first.
struct FindFirstRow {
  const int* leader_of;
  const int* group_led_by;
  unsigned* inverted_rows;  ///< Inverted, so that they start as zeros and only rise.

  WARPLIGHT_PORTABLE void operator()(int row) const {
    raise_atomically(inverted_rows + group_led_by[leader_of[row]], ~static_cast<unsigned>(row));
  }
};

/// What is known of one column in one group. It starts as all zeros.
struct Aggregate {
  double sum;
  std::uint64_t missing;  ///< Rarer than its opposite, and so cheaper to count.
  std::uint64_t most;     ///< As ordered bits.
  std::uint64_t least;    ///< The same, inverted, so that it too only ever rises.
};

/// Several copies of every group's aggregates. With only one, the rows of a large group would all
/// queue for the same few addresses.
struct Aggregates {
  int* sizes;
  Aggregate* aggregates;
  int groups;
  int stride;  ///< Groups from one copy to the next, which keeps them on separate cache lines.
  int columns;
  int copies;

  WARPLIGHT_PORTABLE std::int64_t slot(int copy, int group) const {
    return std::int64_t{copy} * stride + group;
  }
};

struct AggregateRow {
  ConstCells table;
  const int* leader_of;
  const int* group_led_by;
  const int* columns;
  Aggregates into;
  bool wants_sums;
  bool wants_extremes;

  WARPLIGHT_PORTABLE int group_of(int row) const { return group_led_by[leader_of[row]]; }

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const std::int64_t slot = into.slot(at.worker % into.copies, group_of(at.row));
    add_to_own(into.sizes + slot, 1);
    for (int i = 0; i < into.columns; ++i) {
      Aggregate& aggregate = into.aggregates[slot * into.columns + i];
      const double cell = table.at(at.row, columns[i]);
      if (std::isnan(cell)) {
        add_to_own(&aggregate.missing, 1);
        continue;
      }
      if (wants_sums) add_to_own(&aggregate.sum, cell);
      if (wants_extremes) {
        raise_own(&aggregate.most, ordered_bits_of(cell));
        raise_own(&aggregate.least, ~ordered_bits_of(cell));
      }
    }
  }
};

struct GroupColumn {
  Statistic statistic;
  int source;  ///< A column of the table for a key, and otherwise one of the aggregates.
};

/// Joins the copies, and writes one cell of the result.
struct FinishGroup {
  ConstCells table;
  const int* leaders;
  Aggregates from;
  const GroupColumn* plan;
  Cells out;

  WARPLIGHT_PORTABLE double value_of(int group, GroupColumn column) const {
    if (column.statistic == Statistic::key) return table.at(leaders[group], column.source);
    double size = 0;
    for (int copy = 0; copy < from.copies; ++copy) size += from.sizes[from.slot(copy, group)];
    if (column.statistic == Statistic::count) return size;
    Aggregate all{};
    for (int copy = 0; copy < from.copies; ++copy) {
      const Aggregate& part =
          from.aggregates[from.slot(copy, group) * from.columns + column.source];
      all = {all.sum + part.sum, all.missing + part.missing, greater(all.most, part.most),
             greater(all.least, part.least)};
    }
    const double present = size - static_cast<double>(all.missing);
    if (present == 0) return NAN;
    if (column.statistic == Statistic::sum) return all.sum;
    if (column.statistic == Statistic::mean) return all.sum / present;
    return number_with(column.statistic == Statistic::max ? all.most : ~all.least);
  }

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    out.at(at.row, at.column) = value_of(at.row, plan[at.column]);
  }
};

}  // namespace warplight::ops
