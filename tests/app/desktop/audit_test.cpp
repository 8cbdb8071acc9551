// Each check of the look finds the fault that it is for.

#include "tests/app/desktop/audit.hpp"

#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTableWidget>
#include <QTest>

#include "app/desktop/widgets/elision.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "tests/support/matchers.hpp"

namespace warplight::testing {
namespace {

class Audit : public ::testing::Test {
 protected:
  Audit() {
    desktop::apply_theme(render::kDarkPalette);
    window.resize(400, 300);
    window.show();
    window.activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
    first = put(new QPushButton("First"), {0, 0, 100, 30});
    second = put(new QPushButton("Second"), {100, 0, 100, 30});
  }

  template <class T>
  T* put(T* widget, QRect place) {
    widget->setParent(&window);
    widget->setGeometry(place);
    widget->show();
    return widget;
  }

  QWidget window;
  QPushButton* first;
  QPushButton* second;
};

TEST_F(Audit, FindsWhatIsTooLargeCutOffOrOverlapping) {
  EXPECT_THAT(geometry_faults(window, {400, 300}), IsEmpty());
  EXPECT_THAT(geometry_faults(window, {400, 299}), ElementsAre(HasSubstr("the window is 400×300")));
  second->move(301, 0);
  EXPECT_THAT(geometry_faults(window, {400, 300}), ElementsAre(HasSubstr("is cut off")));
  second->move(99, 0);
  EXPECT_THAT(geometry_faults(window, {400, 300}), ElementsAre(HasSubstr("lies on")));
}

TEST_F(Audit, FindsTextWithTooLittleRoom) {
  const QString text = "Far more words than there is room for";
  put(new desktop::ElidedLabel, {0, 40, 60, 20})->setText(text);
  put(new QComboBox, {0, 70, 60, 24})->addItem(text);
  EXPECT_THAT(text_faults(window), IsEmpty()) << "these elide, and have tooltips";

  first->setText(text);
  put(new QLabel(text), {0, 100, 60, 20});
  put(new QLabel(text), {0, 130, 60, 20})->setWordWrap(true);
  put(new QLabel("Unbreakablewordofgreatlength"), {0, 160, 60, 100})->setWordWrap(true);
  put(new QLineEdit, {100, 40, 60, 24})->setPlaceholderText(text);
  put(new QTableWidget(1, 1), {200, 100, 200, 100})->setHorizontalHeaderLabels({text});
  EXPECT_THAT(text_faults(window),
              ::testing::AllOf(::testing::SizeIs(6), ::testing::Each(HasSubstr("no room"))));
}

TEST_F(Audit, FindsControlsWithoutALabel) {
  second->setText("×");
  auto* line = put(new QLineEdit, {0, 40, 100, 30});
  EXPECT_THAT(label_faults(window), ElementsAre(HasSubstr("×"), HasSubstr("QLineEdit")));
  second->setAccessibleName("Close");
  put(new QLabel("Name"), {100, 40, 100, 30})->setBuddy(line);
  EXPECT_THAT(label_faults(window), IsEmpty());
}

TEST_F(Audit, FindsWhatTabMissesOrNeverLeaves) {
  EXPECT_THAT(keyboard_faults(window), IsEmpty());
  put(new QPushButton("Third"), {200, 0, 100, 30})->setFocusPolicy(Qt::ClickFocus);
  EXPECT_THAT(keyboard_faults(window), ElementsAre("no key reaches QPushButton \"Third\""));
  put(new QTableWidget(2, 2), {0, 100, 200, 100});
  first->setFocus();
  EXPECT_THAT(keyboard_faults(window), Contains(HasSubstr("never leaves QTableWidget")));
}

TEST_F(Audit, FindsFocusThatDoesNotShow) {
  std::set<std::string> seen;
  EXPECT_THAT(focus_faults(window, seen), IsEmpty());
  put(new QWidget, {0, 40, 50, 50})->setFocusPolicy(Qt::TabFocus);
  EXPECT_THAT(focus_faults(window, seen), ElementsAre(HasSubstr("does not show its focus")));
}

TEST_F(Audit, FindsKeysThatClash) {
  auto* menu = new QMenu(&window);
  menu->addAction("&Open")->setShortcut(QKeySequence("Ctrl+O"));
  QAction* other = menu->addAction("O&ther");
  EXPECT_THAT(shortcut_faults(window), IsEmpty());
  other->setText("&Other");
  other->setShortcut(QKeySequence("Ctrl+O"));
  EXPECT_THAT(shortcut_faults(window),
              ElementsAre("Alt+O is both &Open and &Other", "Ctrl+O is both &Open and &Other"));
}

}  // namespace
}  // namespace warplight::testing
