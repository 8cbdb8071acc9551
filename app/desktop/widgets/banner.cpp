#include "app/desktop/widgets/banner.hpp"

#include <QEvent>
#include <QHBoxLayout>
#include <QStyle>
#include <QToolButton>

#include <fmt/ranges.h>

#include "app/desktop/widgets/text.hpp"

namespace warplight::desktop {

Banner::Banner(QWidget* parent) : QFrame(parent), label_(plain_label()) {
  setObjectName("banner");
  // Only a native window can lie over the viewport's.
  setAttribute(Qt::WA_DontCreateNativeAncestors);
  setAttribute(Qt::WA_NativeWindow);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* close = new QToolButton;
  close->setText("×");
  close->setAccessibleName("Dismiss");
  close->setToolTip("Dismiss (Esc)");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 6, 6, 6);
  row->addWidget(label_, 1);
  row->addWidget(button_);
  row->addWidget(close, 0, Qt::AlignTop);

  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &QWidget::hide);
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(button_, &QPushButton::clicked, this, [this] {
    hide();
    std::exchange(action_, {})();
  });
  parent->installEventFilter(this);
  hide();
}

void Banner::present(const std::string& message, bool is_error) {
  timer_.stop();
  message_ = message;
  button_->hide();
  setProperty("error", is_error);
  style()->polish(this);
  show();
  raise();
  place();
}

void Banner::inform(const std::string& message) {
  present(message, false);
  timer_.start(3000 + 45 * static_cast<int>(message.size()));
}

void Banner::announce(const std::string& message) { present(message, false); }

void Banner::complain(const std::string& message) { present(message, true); }

void Banner::complain_of_all(const std::vector<std::string>& messages) {
  if (!messages.empty()) complain(fmt::format("{}", fmt::join(messages, "\n")));
}

void Banner::offer(const std::string& message, const QString& verb, std::function<void()> action) {
  present(message, false);
  action_ = std::move(action);
  button_->setText(verb);
  button_->show();
  place();
}

void Banner::withdraw(const std::string& message) {
  if (message_ == message) hide();
}

void Banner::place() {
  constexpr int kMargin = 12;
  constexpr int kScoreboardWidth = 350;
  constexpr int kShortest = 40;
  constexpr int kWideLetter = 9;
  const int around = 70 + (button_->isHidden() ? 0 : button_->sizeHint().width() + 8);
  const int wanted = fontMetrics().size(0, qt(message_)).width() + around;
  const int width =
      std::min(wanted, std::clamp(parentWidget()->width() - kScoreboardWidth - kMargin, 280, 680));
  // What the parent has no room for is left to the tooltip.
  QString text = breakable(qt(message_), (width - around) / kWideLetter);
  label_->setText(text);
  label_->setToolTip({});
  const auto needed = [&] { return layout()->totalHeightForWidth(width); };
  while (needed() > parentWidget()->height() - 2 * kMargin && text.size() > kShortest) {
    text.truncate(text.size() * 4 / 5);
    label_->setText(text + "…");
    label_->setToolTip(tooltip_text(message_));
  }
  setGeometry(kMargin, kMargin, width, needed());
}

bool Banner::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize) place();
  return QFrame::eventFilter(watched, event);
}

}  // namespace warplight::desktop
