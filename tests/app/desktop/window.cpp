#include "tests/app/desktop/window.hpp"

#include <QFileDialog>
#include <QLineEdit>

#include "app/desktop/dialogs/palette.hpp"
#include "app/desktop/panels/stack_bar.hpp"
#include "app/desktop/widgets/number_field.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {

Window::Window() {
  qputenv("XDG_DATA_HOME", (folder / "data").c_str());
  qputenv("XDG_CONFIG_HOME", (folder / "config").c_str());
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, (folder / "config").c_str());
}

void Window::start(const session::Document& document) {
  window.reset();
  window = std::make_unique<desktop::MainWindow>(session::open_device({}),
                                                 session::Session{document}, true);
  window->show();
  settle();
}

void Window::start_on(const Value& value, const std::vector<std::string>& specs, const char* name) {
  io::write_file(folder / name, value);
  start({.sources = {{folder / name}}, .steps = steps_of(specs)});
}

void Window::wait_for(const std::function<bool()>& condition) {
  constexpr int kPatienceMs = 120'000;
  if (!QTest::qWaitFor(condition, kPatienceMs))
    throw std::runtime_error("the window never got there");
}

void Window::settle() {
  QCoreApplication::processEvents();
  wait_for([&] { return window->is_up_to_date(); });
}

bool Window::is_in_use(QObject* object) {
  const auto* widget = qobject_cast<QWidget*>(object);
  return widget == nullptr || widget->isVisible();
}

void Window::command(const QString& name) {
  find<QAction>(name).trigger();
  settle();
}

void Window::command_with_file(const QString& name, const std::filesystem::path& path) {
  find<QAction>(name).trigger();
  auto& dialog = find<QFileDialog>();
  auto* line = dialog.findChild<QLineEdit*>("fileNameEdit");
  line->setText(path.c_str());
  QTest::keyClick(line, Qt::Key_Return);
  settle();
}

void Window::add_step(const QString& search) {
  find<QAction>("Add a step").trigger();
  auto* query = find<desktop::Palette>().findChild<QLineEdit*>();
  QTest::keyClicks(query, search);
  QTest::keyClick(query, Qt::Key_Return);
  settle();
}

void Window::type_number(const QString& parameter, const QString& text) {
  auto* box = find<desktop::NumberField>(parameter).findChild<QLineEdit*>();
  box->selectAll();
  QTest::keyClicks(box, text);
  QTest::keyClick(box, Qt::Key_Return);
  settle();
}

void Window::pick(const QString& combo, const QString& text) {
  auto& list = find<QComboBox>(combo);
  const int index = list.findText(text);
  ASSERT_GE(index, 0) << text.toStdString();
  list.setCurrentIndex(index);
  Q_EMIT list.activated(index);
  Q_EMIT list.textActivated(text);
  settle();
}

void Window::drag(QWidget& widget, QPoint from, QPoint to) {
  QTest::mousePress(&widget, Qt::LeftButton, {}, from);
  for (const double part : {0.3, 0.6, 1.0}) {
    const QPointF at = from + (to - from) * part;
    QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton, Qt::LeftButton,
                     {});
    QCoreApplication::sendEvent(&widget, &move);
  }
  QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

void Window::press(const QString& keys) {
  for (const QString& key : keys.split(' ')) {
    const QKeyCombination chord = QKeySequence(key)[0];
    QTest::keyClick(window->windowHandle(), chord.key(), chord.keyboardModifiers());
    settle();
  }
}

QPoint Window::point_of(double x, double y) {
  const render::Point at = window->viewport().scene().panes().back().to_screen({x + 0.5, y + 0.5});
  return {static_cast<int>(at.x), static_cast<int>(at.y)};
}

QColor Window::colour_at(double x, double y) {
  return window->viewport().pixels().pixelColor(point_of(x, y));
}

std::vector<std::string> Window::specs() const {
  std::vector<std::string> all;
  for (const Step& step : window->workspace().document().steps)
    all.push_back((step.enabled ? "" : "off ") + to_spec(step));
  return all;
}

Value Window::result() {
  Value value = window->evaluator().frame()->result;
  value.fetch(Location::host, test_gpu());
  return value;
}

void Window::photograph(const char* name, QWidget* widget) {
  wait_for([&] {
    return !window || !window->evaluator().is_active() || window->stack_bar().plays_a_clip();
  });
  QCoreApplication::processEvents();
  const QString place = qEnvironmentVariable("WARPLIGHT_SCREENSHOTS");
  if (place.isEmpty()) return;
  (widget != nullptr ? widget->grab().toImage() : window->viewport().screenshot())
      .save(place + "/" + name + ".png");
}

}  // namespace warplight::testing
