#pragma once

#include <QSettings>
#include <QTest>

#include "app/desktop/window/main_window.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {

/// A real window, on the GPU if there is one, driven as a user would drive it. Its settings and
/// files are in a folder of its own.
class Window : public ::testing::Test {
 protected:
  Window();

  void start(const session::Document& document);
  void start_on(const Value& value, const std::vector<std::string>& specs = {},
                const char* name = "input.npy");

  /// Waits until the screen shows the latest edit.
  void settle();
  static void wait_for(const std::function<bool()>& condition);

  template <class T>
  T& find(const QString& name = {}) {
    for (T* found : window->findChildren<T*>(name)) {
      if (is_in_use(found)) return *found;
    }
    throw std::runtime_error("the window shows no " + name.toStdString());
  }

  /// Picks a menu entry.
  void command(const QString& name);
  /// Picks a menu entry, and types a path into the file dialog that it opens.
  void command_with_file(const QString& name, const std::filesystem::path& path);
  void add_step(const QString& search);
  void type_number(const QString& parameter, const QString& text);
  void pick(const QString& combo, const QString& text);
  static void drag(QWidget& widget, QPoint from, QPoint to);
  /// Keys such as Ctrl+Z, with spaces between them.
  void press(const QString& keys);

  /// Where the centre of a cell is in the viewport, and the colour there.
  QPoint point_of(double x, double y);
  QColor colour_at(double x, double y);

  std::vector<std::string> specs() const;
  Value result();

  /// Waits for the window to come to rest, and saves it for a person to look at if
  /// WARPLIGHT_SCREENSHOTS names a folder. It waits either way, so that a test runs alike with
  /// both.
  void photograph(const char* name, QWidget* widget = nullptr);

  TemporaryFolder folder;
  std::unique_ptr<desktop::MainWindow> window;

 private:
  static bool is_in_use(QObject* object);
};

}  // namespace warplight::testing
