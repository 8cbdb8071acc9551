// Writing a kernel in the real window.

#include <QLineEdit>
#include <QTextBlock>

#include "app/desktop/editor/code_docks.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

using namespace desktop;

class Editor : public Window {
 protected:
  void start_with_kernel() {
    start_on(filled(Shape::image(DType::u8, 400, 300, 1), [](int, int, int) { return 100; }), {},
             "grey.png");
    command("New kernel");
  }

  CodeEdit& code() { return dynamic_cast<CodeEdit&>(find<QPlainTextEdit>("code")); }
  std::string status() { return find<QLabel>("code status").text().toStdString(); }
  const Frame& frame() { return *window->evaluator().frame(); }

  template <class T>
  T& tab(const char* name) {
    auto* widget = window->findChild<QWidget*>(name);
    window->code_docks().editor().findChild<QTabWidget*>()->setCurrentWidget(widget);
    return dynamic_cast<T&>(*widget);
  }

  void type(const QString& text) {
    code().selectAll();
    for (const QString& line : text.split('\n')) {
      QTest::keyClicks(&code(), line);
      QTest::keyClick(&code(), Qt::Key_Return);
    }
    settle();
  }

  void type_body(const QString& body) {
    type("float pixel(int x, int y, Texture a) {\n" + body + "\n}");
  }
};

TEST_F(Editor, TypingGivesAPictureATimeAndASlider) {
  start_with_kernel();
  type(
      "float gain = 2;  // @slider 0 4\nfloat pixel(int x, int y, Texture a) {\nreturn gain * "
      "a.at(x, y).x;\n}");
  EXPECT_EQ(colour_at(200, 150).red(), 200);
  EXPECT_THAT(status(), HasSubstr("Your code took"));
  type_number("gain", "0.5");
  EXPECT_EQ(colour_at(200, 150).red(), 50);

  auto& edits = tab<TimeBars>("edits");
  ASSERT_EQ(edits.bars().size(), 2);
  photograph("editor-edits");
  edits.bars()[1].apply();
  settle();
  EXPECT_THAT(code().code(), HasSubstr("vignette"));
  command("Undo");
  EXPECT_THAT(code().code(), HasSubstr("float gain"));
}

TEST_F(Editor, AMistakeIsMarkedAndTheLastGoodPictureStays) {
  start_with_kernel();
  type_body("return 1;");
  type_body("return 2 * oops;");
  ASSERT_EQ(code().marks().size(), 1);
  EXPECT_EQ(code().marks()[0].line, 2);
  EXPECT_EQ(code().marks()[0].column, 14);
  EXPECT_EQ(colour_at(200, 150).red(), 255);
  EXPECT_EQ(window->banner().message(), "");
  photograph("editor-mistake");
  command("Light theme");
  EXPECT_EQ(find<QListWidget>("messages").item(0)->foreground().color(),
            colour_of(render::kLightPalette.error));
  photograph("editor-mistake-light");
  type_body("return 0;");
  EXPECT_TRUE(code().marks().empty());
  EXPECT_EQ(colour_at(200, 150).red(), 0);
}

class EditorFault : public Editor {
 protected:
  void break_and_carry_on(const QString& body, const char* message, const char* picture) {
    start_with_kernel();
    type_number("time_limit", "0.3");
    type_body(body + "\nreturn 0;");
    EXPECT_THAT(find<QListWidget>("messages").item(0)->text().toStdString(), HasSubstr(message));
    photograph(picture);
    for (const auto& [level, figure] : {std::pair{50, "recovery_ms"}, {150, "key_to_picture_ms"}}) {
      const Stopwatch watch;
      type_body(QString("return %1 / 255.0f;").arg(level));
      RecordProperty(figure, static_cast<int>(watch.elapsed_ms()));
      EXPECT_EQ(colour_at(200, 150).red(), level);
    }
    for (int turn = 0; turn < 3; ++turn) command("Undo");
    EXPECT_TRUE(window->workspace().document().steps.empty());
    EXPECT_EQ(colour_at(200, 150).red(), 100);
  }
};

TEST_F(EditorFault, AFailedAssert) {
  break_and_carry_on("assert(x < 9);", "line 2, column 1: assert(x < 9) failed", "fault-assert");
}

TEST_F(EditorFault, AnEndlessLoop) {
  // On a GPU, which others may share, the loop ends by itself within 10 s.
  break_and_carry_on(
      test_gpu() == nullptr
          ? "for (volatile int i = 0; i >= 0;) {}"
          : "for (const long long t = clock64(); x + y == 0 && clock64() - t < 8000000000;) {}",
      "time limit", "fault-loop");
}

TEST_F(EditorFault, AnIllegalAccess) {
  break_and_carry_on("*(volatile int*)(8L * a.width) = 1;", "illegal memory access",
                     "fault-access");
}

TEST_F(Editor, PlaysTheTimeAsOneEdit) {
  start_with_kernel();
  type_body("return time;");
  find<QPushButton>("Play").click();
  wait_for([&] { return colour_at(200, 150).red() > 60; });
  find<QPushButton>("Play").click();
  command("Undo");
  EXPECT_EQ(colour_at(200, 150).red(), 0);
}

TEST_F(Editor, FindsText) {
  start_with_kernel();
  window->activateWindow();
  wait_for([&] { return code().hasFocus(); });
  QTest::keyClick(&code(), Qt::Key_F, Qt::ControlModifier);
  QTest::keyClicks(&find<QLineEdit>("find"), "STRENGTH");
  const int first = code().textCursor().blockNumber();
  EXPECT_EQ(code().textCursor().selectedText(), "strength");
  QTest::keyClick(&find<QLineEdit>("find"), Qt::Key_Return);
  EXPECT_GT(code().textCursor().blockNumber(), first);
  QTest::keyClick(&find<QLineEdit>("find"), Qt::Key_Return);
  EXPECT_EQ(code().textCursor().blockNumber(), first);
}

TEST_F(Editor, FollowsAFile) {
  start_with_kernel();
  window->code_docks().editor().follow(
      folder.write("k.cu", "float pixel(int, int, Texture) { return 1; }"));
  settle();
  EXPECT_EQ(colour_at(200, 150).red(), 255);
  EXPECT_TRUE(code().isReadOnly());
  folder.write("k.cu", "float pixel(int, int, Texture) { return 0.2f; }");
  wait_for([&] { return colour_at(200, 150).red() == 51; });
}

TEST_F(Editor, NamesEveryFollowedFileThatIsGone) {
  const auto path = folder.write("gone.warplight", R"({"warplight": 1, "steps": [
      {"op": "kernel", "parameters": {"file": "first.cu", "source": "// Kept."}},
      {"op": "kernel", "parameters": {"file": "second.cu", "source": "// Kept."}}],
      "inputs": [{"path": "sample:cat"}]})");
  start({});
  command_with_file("Open", path);
  EXPECT_THAT(window->banner().message(), HasSubstr("first.cu"));
  EXPECT_THAT(window->banner().message(), HasSubstr("second.cu"));
  photograph("editor-files-gone");
}

TEST_F(Editor, AsksAboutAStrangersCodeButNotTheUsersOwn) {
  const auto path = folder.write(
      "theirs.warplight",
      R"({"warplight": 1, "inputs": [{"path": "sample:cat"}], "steps": [{"op": "invert"}, {"op": "expr", "parameters": {"code": "0.2"}}]})");
  start({});
  command_with_file("Open", path);
  EXPECT_EQ(code().code(), "0.2");
  EXPECT_TRUE(code().isReadOnly());
  EXPECT_EQ(frame().report.steps.size(), 1);
  photograph("editor-trust");
  command("Copy as command line");
  EXPECT_THAT(window->banner().message(), HasSubstr("not trusted"));

  find<QPushButton>("Trust and run").click();
  settle();
  EXPECT_THAT(rows_of(result()), Each(Each(51)));
  command_with_file("Save session as", folder / "mine");
  start({});
  command_with_file("Open", folder / "mine.warplight");
  EXPECT_EQ(frame().report.steps.size(), 2);
}

TEST_F(Editor, EveryTemplateOpensAndRunsOrSaysThatItNeedsTheGpu) {
  start({});
  for (const session::Template& example : session::templates()) {
    window->workspace().edit("Clear", [](session::Document& document) { document = {}; });
    command(QString::fromStdString(example.title()));
    EXPECT_EQ(code().code(), example.source());
    const bool cannot =
        test_gpu() == nullptr && example.source().find("__global__") != std::string::npos;
    EXPECT_THAT(frame().failure ? frame().failure->message : "",
                cannot ? ::testing::Matcher<std::string>(HasSubstr("needs the GPU")) : "");
    if (example.name == "product" && !cannot) {
      EXPECT_THAT(rows_of(result()), Each(Each(0)));
    }
    if (example.name == "printing") {
      EXPECT_THAT(tab<QPlainTextEdit>("console").toPlainText().toStdString(),
                  HasSubstr("(3, 10): "));
    }
    photograph(("template-" + example.name).c_str());
  }
}

TEST_F(Editor, SweepsBlockSizes) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  start({});
  command("A tiled matrix product");
  EXPECT_THAT(tab<QPlainTextEdit>("ptx").toPlainText().toStdString(), HasSubstr("bar.sync"));
  photograph("editor-ptx");
  find<QPushButton>("Sweep blocks").click();
  auto& sweep = tab<BlockSweep>("blocks");
  wait_for([&] { return !sweep.is_running(); });
  photograph("editor-sweep");
  EXPECT_GT(sweep.bars().at(0).ms, sweep.bars().at(3).ms);
  EXPECT_THAT(sweep.bars().at(2).remark, HasSubstr("must be square"));
  sweep.bars().at(1).apply();
  settle();
  EXPECT_EQ(frame().report.steps.back().findings.figures.at(1).value, 2 * 8 * 8 * 4);
}

TEST_F(Editor, ShowsTheSourceThatRan) {
  start(session::document_of(session::samples().front()));
  find<QPushButton>("source").click();
  const auto& view = find<QPlainTextEdit>("built-in source");
  EXPECT_THAT(view.toPlainText().toStdString(), HasSubstr("__global__"));
  photograph("source");
  if (test_gpu() == nullptr) return;
  EXPECT_THAT(find<QComboBox>("places").currentText().toStdString(),
              HasSubstr("Ran: blur_strips<Geometry<unsigned char, 3, 3, 6, false>"));
  pick("variant", "naive");
  EXPECT_THAT(view.textCursor().block().text().toStdString(), HasSubstr("blur_naive"));
}

TEST_F(Editor, TheSelectedLineShowsItsMachineCode) {
  if (test_gpu() == nullptr) GTEST_SKIP() << "no GPU";
  start_with_kernel();
  type_body("const float level = a.sample(x, y).x;\nreturn __sinf(level);");
  auto& listing = *window->findChild<QPlainTextEdit*>("sass");
  window->code_docks().editor().findChild<QTabWidget*>()->setCurrentWidget(listing.parentWidget());
  code().go_to(3, 1);
  const QLabel& heading = find<QLabel>("sass heading");
  wait_for([&] { return !heading.text().startsWith("Reading"); });
  if (heading.text().contains("not found")) GTEST_SKIP() << "no nvdisasm";
  EXPECT_THAT(listing.toPlainText().toStdString(),
              ::testing::AllOf(HasSubstr("MUFU.SIN"), ::testing::Not(HasSubstr("TEX"))));
  code().go_to(2, 1);
  EXPECT_THAT(listing.toPlainText().toStdString(), HasSubstr("texture fetch"));
  photograph("editor-sass");
}

}  // namespace
}  // namespace warplight::testing
