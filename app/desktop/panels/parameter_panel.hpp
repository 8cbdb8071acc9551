#pragma once

#include <QLabel>
#include <QPushButton>

#include "app/desktop/panels/step_form.hpp"
#include "app/desktop/widgets/series_view.hpp"
#include "app/desktop/work/frame.hpp"

namespace warplight::desktop {

/// The selected step: what it does, its settings, and what its last run had to say.
class ParameterPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ParameterPanel(Workspace& workspace);

  void set_frame(FramePointer frame);
  void show_series(const std::vector<Series>& series);

 Q_SIGNALS:
  void refused(const std::string& reason);
  void source_wanted();
  void drawing_wanted();

 private:
  const Operation* operation_of(const Step& step) const;
  void refresh();
  void show_findings(const Step* step);

  Workspace& workspace_;
  FramePointer frame_ = std::make_shared<Frame>();
  int step_id_ = 0;
  const Operation* operation_ = nullptr;
  std::string declared_;  // Names the sliders that the form was made for.
  QVBoxLayout* column_ = new QVBoxLayout(this);
  QLabel* title_;
  QLabel* summary_;
  StepForm* form_ = nullptr;
  QLabel* idea_;
  QPushButton* source_ = new QPushButton("Show source");
  QPushButton* draw_ = new QPushButton("Edit on the picture");
  QLabel* figures_;
  QLabel* notes_;
  QLabel* error_;
  SeriesView* series_ = new SeriesView;
};

}  // namespace warplight::desktop
