#pragma once

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QSlider>
#include <QVBoxLayout>

#include "app/desktop/work/frame.hpp"
#include "app/desktop/work/workspace.hpp"

namespace warplight::desktop {

/// The open files, and for the current one its page, projection and variable.
class DataPanel : public QWidget {
 public:
  explicit DataPanel(Workspace& workspace);

  void set_frame(const Frame& frame);
  /// Of the current source.
  void set_thumbnail(const QImage& thumbnail);
  /// Below what describes the current source.
  void add_controls(QWidget* controls) { details_->addWidget(controls); }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { fit_description(); }

 private:
  void fit_description();
  void list_sources();
  void edit_source(const std::string& title, const std::function<void(session::Source&)>& change,
                   const std::string& gesture = {});

  Workspace& workspace_;
  std::vector<std::string> listed_;
  QListWidget* list_ = new QListWidget;
  QVBoxLayout* details_ = new QVBoxLayout;
  QLabel* about_;
  QWidget* stack_ = new QWidget;
  QLabel* page_label_ = new QLabel;
  QSlider* page_ = new QSlider(Qt::Horizontal);
  QComboBox* projection_ = new QComboBox;
  QComboBox* variable_ = new QComboBox;
};

}  // namespace warplight::desktop
