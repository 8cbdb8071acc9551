#pragma once

#include <memory>
#include <vector>

#include "compute/core/value/value.hpp"

namespace warplight {

/// For each place, the number from 0 of what stands there. Null leaves everything where it is.
using Permutation = std::shared_ptr<const std::vector<int>>;

/// Which of the user's rows and columns those of a matrix are. Between steps the two are the same.
/// A step may give a result in which they are not, and the engine then puts it in the user's order.
struct RowOrder {
  Permutation rows;
  Permutation columns;

  bool is_symmetric() const { return rows != nullptr && rows == columns; }
  RowOrder inverse() const;
};

/// Fills `to` with the rows and columns of `from` that `order` names. Both are matrices of one
/// shape on the host, dense or sparse.
void permute(const ConstStorage& from, const RowOrder& order, const Storage& to);

/// The labels and the file's b follow their rows. No order is left in the result.
Facts permuted(Facts facts, const RowOrder& order);

/// Both of those, for a value on the host.
Value permuted(const Value& matrix, const RowOrder& order);

}  // namespace warplight
