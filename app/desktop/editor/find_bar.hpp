#pragma once

#include <QLineEdit>
#include <QPlainTextEdit>

namespace warplight::desktop {

/// Finds text as it is typed. Ctrl+F within `scope` opens it, Enter goes on and Shift+Enter back,
/// and Esc closes it.
class FindBar : public QLineEdit {
 public:
  FindBar(QPlainTextEdit& searched, QWidget& scope);

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void search(QTextDocument::FindFlags flags);

  QPlainTextEdit& searched_;
};

}  // namespace warplight::desktop
