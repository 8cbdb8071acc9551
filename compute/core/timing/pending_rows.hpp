#pragma once

#include <functional>
#include <memory>

#include "compute/core/timing/report.hpp"

namespace warplight {

/// The rows of some work that a GPU has been given. They are there once it has been waited for.
using Lap = std::shared_ptr<const std::vector<Timing>>;

/// Timings that follow each other, some of which a GPU may still have to measure.
class PendingRows {
 public:
  using Rows = std::vector<Timing>;

  void add(Rows rows) {
    if (!rows.empty()) add(std::make_shared<const Rows>(std::move(rows)));
  }
  void add(Lap lap) {
    parts_.emplace_back([lap = std::move(lap)] { return *lap; });
  }
  void add(const PendingRows& later) {
    parts_.insert(parts_.end(), later.parts_.begin(), later.parts_.end());
  }
  /// Has the rows so far replaced by what `change` makes of them.
  void edit(std::function<Rows(Rows)> change) {
    parts_ = {[change = std::move(change), before = *this] { return change(before.read()); }};
  }

  /// Only after Device::finish.
  Rows read() const {
    Rows rows;
    for (const auto& part : parts_) append(rows, part());
    return rows;
  }

 private:
  std::vector<std::function<Rows()>> parts_;
};

}  // namespace warplight
