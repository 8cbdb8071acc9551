#pragma once

#include "app/desktop/work/frame.hpp"

namespace warplight::desktop {

/// How the user is looking at a document. A session file keeps it under `view`.
struct ViewState {
  Comparison comparison;
  double wipe = 0.5;
  std::optional<render::Camera> camera;  ///< Unset to fit the window.
  render::DisplaySettings look;
  render::PlotChoice axes;
  StackView stack;

  bool operator==(const ViewState&) const = default;
};

Settings to_settings(const ViewState& view, const session::Document& document);

/// Whatever is missing or makes no sense takes its default: a view is never worth a refusal.
ViewState view_from(const Settings& settings, const session::Document& document);

}  // namespace warplight::desktop
