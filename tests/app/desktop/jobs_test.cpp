// Whole jobs, from opening a file to the files that come out.

#include <QClipboard>
#include <QProcess>
#include <QTableView>

#include "app/desktop/dialogs/batch_dialog.hpp"
#include "compute/core/value/difference.hpp"
#include "compute/core/value/noise.hpp"
#include "tests/app/desktop/window.hpp"
#include "tests/support/nuclei.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

namespace fs = std::filesystem;

class Jobs : public Window {
 protected:
  void count_nuclei_in(const fs::path& file) {
    start({});
    command_with_file("Open", file);
    add_step("gaussian");
    add_step("threshold");
    pick("method", "otsu");
    add_step("watershed");
    type_number("min_distance", "7");
    add_step("label");
    add_step("count");
  }
};

TEST_F(Jobs, DenoiseStraightenSharpenAndExportAPhotograph) {
  const Value clean = session::read_sample("sample:coffee").value;
  const fs::path photograph_file = folder / "it's $HOME; \"tilted\".png";
  io::write_file(photograph_file,
                 result_of(clean, {"rotate:degrees=4,border=mirror", "noise:sigma=0.06"}));
  start({});
  window->opener().open({photograph_file});
  settle();
  add_step("nlmeans");
  add_step("rotate");
  type_number("degrees", "-4");
  pick("border", "mirror");
  add_step("unsharp");
  command("Wipe");
  photograph("job-photograph");
  command_with_file("Export result", folder / "finished.png");

  const Value exported = io::read_file(folder / "finished.png").value;
  const auto error_of = [&](const Value& image, std::vector<std::string> steps) {
    steps.emplace_back("compare:with=clean");
    return rows_of(result_of(image, steps, {{"clean", clean}}))[0][1];
  };
  EXPECT_EQ(rows_of(exported), rows_of(result()));
  EXPECT_LT(error_of(exported, {}), error_of(io::read_file(photograph_file).value, {}) / 2);

  command("Copy as command line");
  QProcess shell;
  shell.setWorkingDirectory(folder.path().c_str());
  shell.start("sh", {"-c", "PATH=$0:$0/..:$PATH; " + QGuiApplication::clipboard()->text(),
                     QCoreApplication::applicationDirPath()});
  ASSERT_TRUE(shell.waitForFinished(120'000));
  EXPECT_EQ(rows_of(io::read_file(folder / "result.png").value), rows_of(exported));
}

TEST_F(Jobs, CountTouchingNucleiAsScikitImageDoes) {
  io::write_file(folder / "nuclei.tif", touching_nuclei(1));
  count_nuclei_in(folder / "nuclei.tif");
  EXPECT_EQ(find<QTableView>("grid").model()->index(0, 0).data().toInt(), nuclei_count(1));
  const render::Subject& shown = window->viewport().scene().main;
  EXPECT_TRUE(shown.picture->value.facts().is_labels());
  EXPECT_EQ(shown.underlay->shape().dtype, DType::u16);
  photograph("job-nuclei");
}

TEST_F(Jobs, ReopenASessionAndApplyItToAFolder) {
  fs::create_directory(folder / "plate");
  const auto well = [&](int seed) {
    return (folder / "plate" / ("well" + std::to_string(seed) + ".tif")).string();
  };
  for (const int seed : {1, 2, 3}) io::write_file(well(seed), touching_nuclei(seed));
  count_nuclei_in(well(1));
  command("Side by side");
  window->viewport().set_camera(render::Camera{{200, 150}, 1.5});
  command_with_file("Save session", folder / "counting");
  const session::Document saved = window->workspace().document();
  const desktop::ViewState view = window->view();

  start(session::document_of(session::samples().front()));
  command_with_file("Open", folder / "counting.warplight");
  EXPECT_EQ(window->workspace().document(), saved);
  EXPECT_EQ(window->view(), view);
  photograph("job-reopened");

  command("Apply to a folder");
  find<QPushButton>("Start").click();
  wait_for([&] { return find<QLabel>("summary").text().startsWith("3 done and 0 failed"); });
  photograph("job-batch", &find<QDialog>());
  std::string expected = "file,page,count,error\n";
  for (const int seed : {1, 2, 3})
    expected += well(seed) + ",1," + std::to_string(nuclei_count(seed)) + ",\n";
  EXPECT_EQ(contents_of(folder / "plate/results.csv"), expected);
}

}  // namespace
}  // namespace warplight::testing
