#pragma once

#include "compute/ops/table/groupby/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

/// Whether f64 may get this statistic of so many of a column's cells wrong in its last digits.
bool needs_exact(const Column& column, Statistic statistic, int rows);

/// Works a sum, a minimum or a maximum out again on the host, from the cells' exact values. Returns
/// the nearest f64 for each group, and gives `result` the spellings that say the rest.
std::vector<double> exact_statistic(const Column& column, const std::vector<double>& cells,
                                    Statistic statistic, const std::vector<int>& group_of,
                                    int groups, Column& result);

}  // namespace warplight::ops
