#pragma once

#include <QFrame>
#include <QLineEdit>
#include <QListWidget>

#include "compute/core/operation/operation.hpp"

namespace warplight::desktop {

/// The operations that mention every word of `query`, those whose names match best first.
std::vector<const Operation*> search_operations(const QString& query);

/// A search box over the window that adds an operation. It deletes itself when it closes.
class Palette : public QFrame {
  Q_OBJECT

 public:
  explicit Palette(QWidget* parent);

 Q_SIGNALS:
  void chosen(const std::string& operation);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void search(const QString& query);
  void choose();

  QLineEdit* query_ = new QLineEdit;
  QListWidget* list_ = new QListWidget;
};

}  // namespace warplight::desktop
