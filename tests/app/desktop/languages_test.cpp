// The window with names in any script, and in a locale with a decimal comma.

#include <QDockWidget>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QProcess>
#include <QStandardPaths>
#include <clocale>

#include "app/desktop/widgets/number_field.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/locale.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

class German : public Window {
 public:
  German() { QLocale::setDefault(QLocale(QLocale::German, QLocale::Germany)); }
  ~German() override {
    window.reset();
    QLocale::setDefault(QLocale::system());
  }

 protected:
  std::string exported(const QString& what, const char* name) {
    command_with_file(what, folder / name);
    wait_for([&] { return std::filesystem::exists(folder / name); });
    return contents_of(folder / name);
  }

  ScopedLocale locale{"de_DE.UTF-8"};
};

TEST_F(German, NumbersAreTypedWithEitherMarkAndKeptWithAPoint) {
  ASSERT_STREQ(std::localeconv()->decimal_point, ",");
  start_on(matrix_of({{0.5, 1000}}), {"multiply"}, "Größe 写真 صورة.npy");
  settle();  // The form for a matrix is shown a moment after the first result.
  type_number("value", "1.25");
  EXPECT_EQ(rows_of(result()), (Rows{{0.625, 1250}}));
  type_number("value", "2,5");
  window->findChild<QDockWidget*>("Display")->raise();
  type_number("Exposure", "0,5");
  EXPECT_EQ(exported("Export result", "Ergebnis ü.csv"), "1.25,2500\n");
  EXPECT_THAT(exported("Export CSV", "Zeiten.csv"), ContainsRegex(",[0-9]+\\.[0-9]"));
  EXPECT_TRUE(QJsonDocument::fromJson(exported("Export JSON", "Zeiten.json").c_str()).isObject());
  const std::string saved = exported("Save session as", "Übung 写真.warplight");
  EXPECT_THAT(saved, HasSubstr(R"("value": "2.5")"));
  EXPECT_THAT(saved, HasSubstr(R"("exposure": "0.5")"));

  start({});
  command_with_file("Open", folder / "Übung 写真.warplight");
  EXPECT_THAT(specs(), ElementsAre("multiply:value=2.5"));
  EXPECT_EQ(rows_of(result()), (Rows{{1.25, 2500}}));

  session::Document document = window->workspace().document();
  document.steps = steps_of({"kernel"});
  session::set_code(document.steps[0],
                    "float gain = 0.5f;  // @slider 0.25 1.5\nfloat pixel(int x, int y, Texture a) "
                    "{ return gain * 1.5f * a.at(x, y).x; }");
  start(document);
  settle();
  EXPECT_EQ(rows_of(result()), (Rows{{0.375, 750}}));
  type_number("gain", "0,75");
  EXPECT_EQ(rows_of(result()), (Rows{{0.5625, 1125}}));
  QTest::keyClick(find<desktop::NumberField>("gain").findChild<QSlider*>(), Qt::Key_Home);
  settle();
  EXPECT_EQ(window->workspace().document().steps[0].settings.at("gain"), "0.25");
}

// As a process of its own, so that Qt finds the locale as it starts.
TEST_F(Window, TheProgramTakesAnyNameInAnyLocale) {
  const std::string name = "Größe 写真 صورة caf\xe9";
  io::write_file(folder / (name + ".npy"), matrix_of({{0.5, 1000}, {1, 2}}));
  const QString beside = QCoreApplication::applicationDirPath();
  const QString program = QStandardPaths::findExecutable("warplight", {beside, beside + "/.."});
  for (const char* language : {"C", "de_DE.UTF-8"}) {
    const ScopedLocale locale(language);
    // A shell passes on bytes that a QString cannot hold.
    const std::string command = fmt::format(
        "cd '{0}' && '{1}' '{2}.npy' --op gaussian:sigma=1.5 --frames 3 --json --screenshot "
        "'{2}.png' >frames.json",
        folder.path().string(), program.toStdString(), name);
    ASSERT_EQ(std::system(command.c_str()), 0) << language;
    const QJsonObject json =
        QJsonDocument::fromJson(contents_of(folder / "frames.json").c_str()).object();
    EXPECT_GT(json["latency_ms"]["median"].toDouble(), 0) << language;
    EXPECT_TRUE(std::filesystem::remove(folder / (name + ".png"))) << language;
  }
}

}  // namespace
}  // namespace warplight::testing
