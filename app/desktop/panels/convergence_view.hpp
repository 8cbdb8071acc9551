#pragma once

#include "app/desktop/widgets/chart_view.hpp"
#include "app/desktop/work/frame.hpp"

namespace warplight::desktop {

/// The residuals of all the iterative solvers in a pipeline, laid over each other.
class ConvergenceView : public ChartView {
 public:
  ConvergenceView();

  /// Hides the view unless the picture on show is an iterative solver's, or one has just failed.
  void set_frame(const Frame& frame);
  /// While a solver runs.
  void show_progress(const std::vector<Series>& series);

 private:
  std::vector<double> latest_;  // Since the last frame.
};

}  // namespace warplight::desktop
