#pragma once

#include <QActionGroup>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QToolBar>

#include "app/desktop/hand/gesture.hpp"

namespace warplight::desktop {

/// The row of options for the tool in hand. It is hidden for those that have none.
class HandBar : public QToolBar {
  Q_OBJECT

 public:
  /// As the operation: the Region tool, and the Draw tool with no step that it can edit.
  static constexpr const char* kRegion = " region";
  static constexpr const char* kIdle = " idle";

  HandBar();

  /// Adds a menu's command, as a button that is there for some operations.
  void offer(QAction* command, const QString& text, std::vector<std::string> operations);
  /// Hides the bar if `operation` is empty.
  void show_for(const std::string& operation, const std::string& hint);

  HandOptions options() const;
  RegionForm region_form() const { return static_cast<RegionForm>(form_->currentIndex()); }

  void next_value(int steps);
  void next_nib();
  void scale_radius(int steps);

 Q_SIGNALS:
  void changed();
  void aspect_changed();

 private:
  struct Item {
    QAction* action;
    std::vector<std::string> operations;
  };

  void add(QWidget* field, const char* name, const std::vector<std::string>& operations);

  std::vector<Item> items_;
  std::string operation_ = "?";
  QActionGroup* nibs_ = new QActionGroup(this);
  QComboBox* form_ = new QComboBox;
  QComboBox* value_ = new QComboBox;
  QSpinBox* radius_ = new QSpinBox;
  QComboBox* scope_ = new QComboBox;
  QComboBox* aspect_ = new QComboBox;
  QLabel* hint_;
  QAction* hint_action_;
};

}  // namespace warplight::desktop
