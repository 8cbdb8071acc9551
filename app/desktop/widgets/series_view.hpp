#pragma once

#include <QWidget>

#include "render/chart/chart.hpp"
#include "render/data/moments.hpp"

namespace warplight::desktop {

/// Values that are evenly spaced over `across`, thinned to a few hundred points. Each stretch keeps
/// its peak, or for a histogram the square root of its sum. A negative `channel` is none.
render::LineChart::Curve curve_of(std::span<const double> values, render::Range across, int channel,
                                  bool is_histogram = false);

/// A small chart within a panel: a histogram, a profile or a solver's residual.
class SeriesView : public QWidget {
 public:
  SeriesView() { setFixedHeight(116); }

  /// Hides the view if there is no curve.
  void set_chart(render::LineChart chart);
  const render::LineChart& chart() const { return chart_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  render::LineChart chart_;
};

}  // namespace warplight::desktop
