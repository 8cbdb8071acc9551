#pragma once

#include "app/desktop/work/frame.hpp"

namespace warplight::desktop {

/// Works out what is on the screen first, where the whole is too slow to follow a slider. Close up
/// that is the exact part in view. From afar it is a smaller copy, with every radius scaled.
class Previewer {
 public:
  /// Notes a finished frame, from which it judges the next order.
  void follow(const Frame& frame);

  /// Nothing unless the order only changes numbers of filters, and its preview is much less work.
  std::optional<render::Preview> make(const Order& order, Device* device);

 private:
  bool is_worth_it(const Order& order) const;

  Order last_;
  Value input_;  // Empty unless the last frame was slow, and a plain picture of its result.
  Shape result_;
  std::optional<engine::Executor> executor_;
};

}  // namespace warplight::desktop
