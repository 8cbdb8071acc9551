#pragma once

#include <QActionGroup>
#include <QComboBox>
#include <QToolBar>

#include "app/desktop/viewport/viewport.hpp"
#include "app/desktop/work/workspace.hpp"

namespace warplight::desktop {

/// The tool bar: where the work runs, what is compared with what, and what the mouse does.
class ViewBar : public QToolBar {
  Q_OBJECT

 public:
  /// `no_gpu` says why there is no GPU, and is empty if there is one.
  ViewBar(Workspace& workspace, const std::string& no_gpu);

  Mode mode() const;
  Tool tool() const;
  void set_tool(Tool tool) { tools_->actions()[static_cast<int>(tool)]->trigger(); }
  const Comparison& comparison() const { return comparison_; }
  void set_comparison(const Comparison& comparison);

  /// Offers the variants that the frame's steps have.
  void set_frame(FramePointer frame);

  QList<QAction*> mode_actions() const { return modes_->actions(); }
  QList<QAction*> arrangement_actions() const { return arrangements_->actions(); }
  QList<QAction*> tool_actions() const { return tools_->actions(); }

 Q_SIGNALS:
  void order_changed();
  void tool_changed();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Choice {
    const char* name;
    const char* shortcut;
    const char* help;
  };

  QActionGroup* add_choices(std::initializer_list<Choice> choices);
  std::vector<Side> sides() const;
  void choose(Side Comparison::*which, const Side& side);
  void fit_buttons();
  void list_sides();

  Workspace& workspace_;
  bool has_gpu_;
  FramePointer frame_ = std::make_shared<Frame>();
  Comparison comparison_;
  std::vector<Side> sides_;
  QStringList captions_;
  QActionGroup* modes_;
  QActionGroup* arrangements_;
  QActionGroup* tools_;
  QComboBox* other_ = new QComboBox;
  QComboBox* main_ = new QComboBox;
  QList<QAction*> comparing_;  // Shown only in a comparison.
};

}  // namespace warplight::desktop
