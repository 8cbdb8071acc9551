#pragma once

#include <QLabel>

#include "app/desktop/panels/statistics_table.hpp"
#include "app/desktop/panels/texel_view.hpp"
#include "app/desktop/widgets/series_view.hpp"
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
  /// Says how to use the tool in hand, until the picture has a new mark.
  void set_hint(const std::string& hint);

 private:
  using Read = std::function<std::function<void()>(Device*, const std::stop_token&)>;

  void show_labels(const Frame& frame);
  void show_summary(const render::Picture& picture, const render::Summary& summary,
                    const std::string& heading);
  void summarise_region(const render::PicturePointer& picture, const Region& region);
  void summarise_shape(const render::PicturePointer& picture, const Mark& shape);
  void describe_structure(const render::PicturePointer& picture);
  /// Reads a picture on the worker. What `read` returns is then called on the UI thread.
  void read_in_background(const render::PicturePointer& picture, Read read);
  void show_profile(const render::Picture& picture, const render::Scene& scene);

  Device* device_;
  render::DisplaySettings look_;
  QLabel* hint_;
  TexelView* texels_ = new TexelView;
  QLabel* profile_heading_;
  SeriesView* profile_ = new SeriesView;
  QLabel* heading_;
  SeriesView* histogram_ = new SeriesView;
  StatisticsTable* statistics_ = new StatisticsTable;
  QLabel* facts_;
  QLabel* structure_;
  std::uint64_t structure_id_ = 0;  // Of the value that `structure_` is about.
  std::uint64_t request_ = 0;
  std::uint64_t first_wanted_ = 0;  // Regions asked for earlier are no longer on show.
  std::unique_ptr<Device> worker_device_;
  engine::Worker worker_;
};

}  // namespace warplight::desktop
