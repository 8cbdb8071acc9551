#pragma once

#include <QLabel>

#include "app/desktop/panels/statistics_table.hpp"
#include "app/desktop/panels/texel_view.hpp"
#include "app/desktop/widgets/plot.hpp"
#include "app/desktop/work/frame.hpp"
#include "compute/engine/worker.hpp"

namespace warplight::desktop {

/// Figures about the picture: the histogram and statistics of all of it or of a dragged region,
/// the profile along a line, and the texels behind a pixel.
class Inspector : public QWidget {
 public:
  /// `device` is the UI thread's, or null.
  explicit Inspector(Device* device);

  /// Follows the frame and the scene's marks.
  void inspect(const Frame& frame, const render::Scene& scene);

 private:
  void show_summary(const render::Picture& picture, const render::Summary& summary,
                    const std::string& heading);
  void summarise_region(const render::PicturePointer& picture, const render::Region& region);
  void show_profile(const render::Picture& picture, const render::Scene& scene);

  Device* device_;
  TexelView* texels_ = new TexelView;
  QLabel* profile_heading_;
  Plot* profile_ = new Plot;
  QLabel* heading_;
  Plot* histogram_ = new Plot;
  StatisticsTable* statistics_ = new StatisticsTable;
  QLabel* facts_;
  std::uint64_t request_ = 0;
  std::uint64_t first_wanted_ = 0;  // Regions asked for earlier are no longer on show.
  std::unique_ptr<Device> worker_device_;
  engine::Worker worker_;
};

}  // namespace warplight::desktop
