#pragma once

#include "compute/engine/plan/node.hpp"

namespace warplight::engine {

/// Gathers the tables and findings of a node that runs once for each plane or volume, and says of
/// each row and figure where it is from.
class Joiner {
 public:
  explicit Joiner(const Node& node);

  /// `table` is on the host. Units come in order.
  void add_table(int result, const Tile& unit, const Value& table);
  void add_findings(const Tile& unit, const Findings& findings);

  /// All the rows, with the columns `z` and `t` for the axes along which the units lie, and
  /// for a clip `time_s`.
  Value table(int result) const;
  const Findings& findings() const { return findings_; }

 private:
  struct Rows {
    Facts facts;
    std::vector<double> cells;
  };

  bool has_z_;
  bool has_t_;
  std::shared_ptr<const Clip> clip_;
  std::map<int, Rows> tables_;
  Findings findings_;
};

}  // namespace warplight::engine
