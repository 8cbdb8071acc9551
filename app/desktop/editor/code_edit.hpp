#pragma once

#include <QPlainTextEdit>

#include "app/desktop/editor/highlighter.hpp"
#include "compute/user/diagnostics.hpp"

namespace warplight::desktop {

QFont code_font();

/// Source code with colours, line numbers and marked mistakes.
class CodeEdit : public QPlainTextEdit {
 public:
  CodeEdit();

  std::string code() const { return toPlainText().toStdString(); }
  /// Keeps the cursor and the scroll position as far as the new text allows.
  void set_code(std::string_view code);

  void mark(std::vector<user::Diagnostic> diagnostics);
  const std::vector<user::Diagnostic>& marks() const { return marks_; }
  void go_to(int line, int column);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void changeEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  QTextCursor cursor_at(int line, int column) const;
  void paint_numbers();

  QWidget* gutter_ = new QWidget(this);
  Highlighter* highlighter_ = new Highlighter(document());
  std::vector<user::Diagnostic> marks_;
};

}  // namespace warplight::desktop
