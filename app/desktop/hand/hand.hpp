#pragma once

#include "app/desktop/hand/hand_bar.hpp"
#include "app/desktop/window/view_bar.hpp"
#include "app/desktop/work/evaluator.hpp"

namespace warplight::desktop {

/// Hands the pointer to the gesture of the selected step, and turns what that does into edits.
class Hand : public QObject {
  Q_OBJECT

 public:
  /// `device` is the UI thread's, or null.
  Hand(Workspace& workspace, Evaluator& evaluator, Viewport& viewport, ViewBar& view_bar,
       HandBar& bar, Device* device);

  /// What is to be shown in place of the user's choice, while a gesture works on a step's input.
  std::optional<Comparison> comparison() const;
  void refresh();

  using Edit = std::function<int(session::Document&, const Frame&, int selected_id)>;
  /// An edit that returns the step to select, or else throws Error. Returns whether it was made.
  bool edit(const std::string& title, const Edit& change);
  /// Selects a step of this operation, which it adds if need be, and takes up the Draw tool.
  void begin(const std::string& operation);
  /// Any operation, from the palette or a menu.
  void add_step(const std::string& operation);
  void crop_to_region();
  void limit_to_region();

 Q_SIGNALS:
  void order_changed();
  void refused(const std::string& reason);

 private:
  std::optional<Surface> surface() const;
  Surface surface_with_region() const;
  void point(const Pointing& event);
  void commit(const std::string& gesture);
  void follow_selection();

  Workspace& workspace_;
  Evaluator& evaluator_;
  Viewport& viewport_;
  ViewBar& view_bar_;
  HandBar& bar_;
  Device* device_;
  std::unique_ptr<Gesture> gesture_;
  std::string gesture_key_;
  std::optional<Comparison> asked_;
  /// During a drag: the selected step as the gesture has changed it, and the picture that it began
  /// on.
  std::optional<std::pair<Step, Surface>> held_;
};

}  // namespace warplight::desktop
