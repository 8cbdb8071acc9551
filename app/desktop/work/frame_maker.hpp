#pragma once

#include "app/desktop/work/frame.hpp"
#include "app/desktop/work/live_layout.hpp"
#include "app/desktop/work/picture_store.hpp"
#include "app/desktop/work/previewer.hpp"
#include "app/desktop/work/stack_pictures.hpp"
#include "app/desktop/work/thumbnails.hpp"
#include "app/session/file_cache.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/engine/execute/aligner.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {

/// Turns orders into frames: reads, runs and prepares pictures, reusing all that it can from the
/// order before. It is used on the worker's thread only.
class FrameMaker {
 public:
  /// `gpu` is null if there is none.
  FrameMaker(Device* gpu, session::FileCache& files)
      : gpu_(gpu), files_(files), aligner_(ops::catalog()) {}

  /// Failures are part of the frame. Only Cancelled is thrown.
  Frame make(const Order& order, const Monitor& monitor);

  /// See Previewer. It cannot be stopped.
  std::optional<render::Preview> preview(const Order& order) {
    return previewer_.make(order, device_);
  }

  /// Of the last order's steps.
  Thumbnails thumbnails() const { return thumbnails_of(outcome_, gpu_); }

  /// The last frame, which `is_moving`, with its graph laid out a little further.
  Frame move_on(Frame frame, const Monitor& monitor);

  /// Runs the last order's steps again for their times alone.
  std::vector<StepReport> time_again(const Monitor& monitor);

 private:
  /// A runner that starts afresh when its device changes.
  struct Lane {
    std::optional<engine::Executor> executor;
    LiveLayout layout;
    engine::Executor& on(Device* device);
  };

  struct Shown {
    render::PicturePointer plot;
    Value table;
    Value grid;   ///< The image or matrix of the picture, if it is of one.
    Value under;  ///< For labels, the image that they came from, on their grid.
    Value doubt;
    Value objects;  ///< The labels that the table's rows are about.
    std::shared_ptr<const Clip> clip;
    int step_id = 0;
    Value step_input;
    bool is_moving = false;
  };

  using Link = engine::Outcome::Link;

  Shown show_network(std::span<const Link> chain, LiveLayout& layout, const Order& order,
                     const Monitor& monitor);

  io::Loaded read(const session::Source& source, const Order& order, const Monitor& monitor);
  int frame_for(const Clip& clip, const Order& order);
  /// For a side that names another variant or another source than the pipeline's own.
  engine::Outcome run_for(const Side& side, Lane& spare, engine::Job job, const Order& order,
                          const Monitor& monitor);
  Shown show(const Side& side, Lane& spare, const engine::Job& job, const Order& order,
             const Monitor& monitor);
  /// Ties a table of objects to their labels, and paints those with a column if one is chosen.
  void show_objects(Shown& shown, const Order& order, const Monitor& monitor);
  render::Subject subject_of(const Shown& shown, Frame& frame, const Monitor& monitor);
  /// Moves whichever of the two has been through fewer geometric steps onto the other's grid.
  void line_up(Shown& first, Shown& second, render::Arrangement arrangement,
               const Monitor& monitor);
  /// Whether a step's code failed, and all else is as it was when it last worked.
  bool only_code_has_changed(const Frame& frame) const;
  void compose(Frame& frame, const engine::Job& job, const Monitor& monitor);
  void forget_results();

  Device* gpu_;
  session::FileCache& files_;
  Device* device_ = nullptr;  // Of the current order.
  Lane pipeline_;
  std::array<Lane, 2> comparisons_;
  Lane tinting_;
  engine::Outcome outcome_;
  Previewer previewer_;
  PictureStore pictures_;
  StackPictures stacks_;
  engine::Aligner aligner_;

  struct {
    int asked = -1;  // The order's time, of which only a change counts.
    int frame = -1;
    const FrameCounts* camera = nullptr;
  } live_;

  bool has_code_ = false;
  struct {
    Order order;
    render::Subject main;
    render::Subject other;
  } last_good_;
};

}  // namespace warplight::desktop
