#include "app/desktop/editor/find_bar.hpp"

#include <QAction>
#include <QKeyEvent>

#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {

FindBar::FindBar(QPlainTextEdit& searched, QWidget& scope) : searched_(searched) {
  setObjectName("find");
  setAccessibleName("Find");
  setPlaceholderText("Find: Enter for the next, Shift+Enter for the one before");
  hide();
  auto* open = new QAction("Find", &scope);
  open->setShortcut(QKeySequence::Find);
  open->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  scope.addAction(open);
  connect(open, &QAction::triggered, this, [this] {
    if (searched_.textCursor().hasSelection()) setText(searched_.textCursor().selectedText());
    show();
    setFocus();
    selectAll();
  });
  connect(this, &QLineEdit::textEdited, this, [this] {
    QTextCursor start = searched_.textCursor();
    start.setPosition(start.selectionStart());
    searched_.setTextCursor(start);
    search({});
  });
}

void FindBar::search(QTextDocument::FindFlags flags) {
  const QTextDocument& document = *searched_.document();
  QTextCursor found = document.find(text(), searched_.textCursor(), flags);
  const int other_end =
      flags.testFlag(QTextDocument::FindBackward) ? document.characterCount() - 1 : 0;
  if (found.isNull()) found = document.find(text(), other_end, flags);
  if (!found.isNull()) searched_.setTextCursor(found);
  setStyleSheet(found.isNull() && !text().isEmpty() ? "color: " + colour_of(theme().error).name()
                                                    : "");
}

bool FindBar::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride &&
      static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
    event->accept();
    return true;
  }
  return QLineEdit::event(event);
}

void FindBar::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) {
    hide();
    searched_.setFocus();
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    search(event->modifiers().testFlag(Qt::ShiftModifier) ? QTextDocument::FindBackward
                                                          : QTextDocument::FindFlags());
  } else {
    QLineEdit::keyPressEvent(event);
  }
}

}  // namespace warplight::desktop
