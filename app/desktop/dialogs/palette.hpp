#pragma once

#include <QFrame>
#include <QLineEdit>
#include <QListWidget>

#include "app/session/search.hpp"

namespace warplight::desktop {

/// A search box over the window that adds an operation or a recipe. It deletes itself when it
/// closes.
class Palette : public QFrame {
  Q_OBJECT

 public:
  explicit Palette(QWidget* parent);

 Q_SIGNALS:
  void chosen(const session::Offer& offer);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void search(const QString& query);
  void choose();

  std::vector<session::Offer> offers_;
  QLineEdit* query_ = new QLineEdit;
  QListWidget* list_ = new QListWidget;
};

}  // namespace warplight::desktop
