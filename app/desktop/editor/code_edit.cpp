#include "app/desktop/editor/code_edit.hpp"

#include <QFontDatabase>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {
namespace {

constexpr int kGutterWidth = 44;
constexpr const char* kIndent = "  ";

QColor colour_of_mark(const user::Diagnostic& mark, double opacity = 1) {
  return colour_of(mark.is_warning ? theme().transfer : theme().error, opacity);
}

}  // namespace

QFont code_font() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setFamilies({"DejaVu Sans Mono", font.family()});
  font.setPixelSize(13);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

CodeEdit::CodeEdit() {
  setFont(code_font());
  setAccessibleName("Code");
  setLineWrapMode(NoWrap);
  setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
  setViewportMargins(kGutterWidth, 0, 0, 0);
  gutter_->installEventFilter(this);
  connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

void CodeEdit::set_code(std::string_view code) {
  const int position = textCursor().position();
  const int scroll = verticalScrollBar()->value();
  const QSignalBlocker not_typed(this);
  setPlainText(qt(code));
  QTextCursor cursor = textCursor();
  cursor.setPosition(std::min(position, document()->characterCount() - 1));
  setTextCursor(cursor);
  verticalScrollBar()->setValue(scroll);
  gutter_->update();
}

QTextCursor CodeEdit::cursor_at(int line, int column) const {
  const QTextBlock block = document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1);
  const qsizetype letters = QString::fromUtf8(block.text().toUtf8().left(column - 1)).size();
  QTextCursor cursor(block);
  cursor.setPosition(block.position() + std::min(static_cast<int>(letters), block.length() - 1));
  return cursor;
}

void CodeEdit::mark(std::vector<user::Diagnostic> diagnostics) {
  marks_ = std::move(diagnostics);
  QList<QTextEdit::ExtraSelection> selections;
  for (const user::Diagnostic& found : marks_) {
    QTextEdit::ExtraSelection line{cursor_at(found.line, found.column), {}};
    QTextEdit::ExtraSelection word = line;
    line.format.setBackground(colour_of_mark(found, 0.13));
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    word.cursor.movePosition(word.cursor.atBlockEnd() ? QTextCursor::Left : QTextCursor::EndOfWord,
                             QTextCursor::KeepAnchor);
    word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    word.format.setUnderlineColor(colour_of_mark(found));
    selections << line << word;
  }
  setExtraSelections(selections);
  gutter_->update();
}

void CodeEdit::go_to(int line, int column) {
  setTextCursor(cursor_at(line, column));
  centerCursor();
}

void CodeEdit::paint_numbers() {
  QPainter painter(gutter_);
  painter.setFont(font());
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
    if (line.top() > height()) break;
    const int number = block.blockNumber() + 1;
    const auto found = std::ranges::find(marks_, number, &user::Diagnostic::line);
    painter.setPen(found != marks_.end() ? colour_of_mark(*found) : colour_of(theme().quiet, 0.6));
    painter.drawText(QRectF(0, line.top(), kGutterWidth - 8, line.height()), Qt::AlignRight,
                     QString::number(number));
  }
}

bool CodeEdit::eventFilter(QObject* watched, QEvent* event) {
  if (watched != gutter_ || event->type() != QEvent::Paint)
    return QPlainTextEdit::eventFilter(watched, event);
  paint_numbers();
  return true;
}

void CodeEdit::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() != QEvent::PaletteChange) return;
  const QSignalBlocker not_typed(this);
  highlighter_->rehighlight();
  mark(marks_);
}

void CodeEdit::keyPressEvent(QKeyEvent* event) {
  // Tab indents, so Ctrl+Tab is the way on.
  const bool goes_back = event->key() == Qt::Key_Backtab;
  if (goes_back || event->keyCombination() == (Qt::ControlModifier | Qt::Key_Tab)) {
    QWidget::focusNextPrevChild(!goes_back);  // NOLINT(bugprone-parent-virtual-call): it refuses
    return;
  }
  const QString line = textCursor().block().text();
  if (!isReadOnly() && event->text() == "}" && line.trimmed().isEmpty() && line.endsWith(kIndent) &&
      textCursor().atBlockEnd()) {
    QTextCursor indent = textCursor();
    indent.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor, 2);
    return indent.insertText("}");
  }
  const bool breaks_line = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (isReadOnly() || (!breaks_line && event->key() != Qt::Key_Tab))
    return QPlainTextEdit::keyPressEvent(event);
  if (!breaks_line) {
    if (!textCursor().hasSelection()) insertPlainText(kIndent);
    return;
  }
  const QString before = line.left(textCursor().positionInBlock());
  const auto indent =
      std::ranges::find_if_not(before, [](QChar letter) { return letter.isSpace(); }) -
      before.begin();
  insertPlainText('\n' + before.left(indent) + (before.endsWith('{') ? kIndent : ""));
  ensureCursorVisible();
}

void CodeEdit::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  gutter_->setGeometry(frameWidth(), frameWidth(), kGutterWidth, viewport()->height());
}

}  // namespace warplight::desktop
