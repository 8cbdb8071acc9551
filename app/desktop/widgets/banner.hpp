#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QTimer>
#include <functional>
#include <string>
#include <vector>

namespace warplight::desktop {

/// A message that floats over the top left of its parent, and never blocks the work.
class Banner : public QFrame {
 public:
  explicit Banner(QWidget* parent);

  /// Goes by itself after a few seconds.
  void inform(const std::string& message);
  /// For work under way: it stays until the next message.
  void announce(const std::string& message);
  /// Stays until it is dismissed or replaced.
  void complain(const std::string& message);
  /// A line for each. With none, the banner stays as it is.
  void complain_of_all(const std::vector<std::string>& messages);
  void offer(const std::string& message, const QString& verb, std::function<void()> action);

  /// Hides the banner if it still shows `message`.
  void withdraw(const std::string& message);

  /// Empty while it is hidden.
  std::string message() const { return isHidden() ? "" : message_; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void present(const std::string& message, bool is_error);
  void place();

  std::string message_;
  QLabel* label_;
  QPushButton* button_ = new QPushButton;
  std::function<void()> action_;
  QTimer timer_;
};

}  // namespace warplight::desktop
