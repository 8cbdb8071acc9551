#pragma once

#include <QComboBox>

#include "app/desktop/editor/code_edit.hpp"
#include "app/desktop/work/evaluator.hpp"
#include "app/desktop/work/workspace.hpp"
#include "app/session/variant_source.hpp"

namespace warplight::desktop {

/// The source of the selected built-in step, opened at the kernel that ran.
class SourcePanel : public QWidget {
 public:
  SourcePanel(Workspace& workspace, Evaluator& evaluator);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();
  void show_place(int index);

  Workspace& workspace_;
  Evaluator& evaluator_;
  QComboBox* choice_ = new QComboBox;
  CodeEdit* view_ = new CodeEdit;
  std::vector<session::SourcePlace> places_;
  std::string shown_;  // Names what `places_` is of.
};

}  // namespace warplight::desktop
