#pragma once

#include <QLabel>

#include "app/desktop/panels/statistics_table.hpp"
#include "app/desktop/work/frame.hpp"

namespace warplight::desktop {

/// The texture inspector: the source texels and weights behind one pixel of a sampling step, and
/// the texture unit's answer beside the exact one.
class TexelView : public QWidget {
 public:
  TexelView();

  /// Hides itself if there is no probe.
  void inspect(const Frame& frame, const std::optional<render::Point>& probe, Device* device);

 private:
  class Diagram;

  QLabel* heading_;
  QLabel* explanation_;
  Diagram* diagram_;
  StatisticsTable* values_ = new StatisticsTable;
};

}  // namespace warplight::desktop
