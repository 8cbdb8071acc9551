#include <QBuffer>

#include "app/desktop/dialogs/dialogs.hpp"
#include "app/desktop/hand/beginnings.hpp"
#include "app/desktop/hand/hand.hpp"
#include "app/desktop/measure/instruments.hpp"
#include "app/desktop/menus/commands.hpp"
#include "app/desktop/window/main_window.hpp"

namespace warplight::desktop {
namespace {

namespace fs = std::filesystem;

void write(MainWindow& window, const fs::path& path, const std::string& content) {
  try {
    io::replace_file(path, content);
    window.banner().inform("Exported " + path.string());
  } catch (const std::exception& error) {
    window.banner().complain(error.what());
  }
}

void export_plot(MainWindow& window) {
  const ChartView* view = window.instruments().chart_in_view();
  if (view == nullptr)
    return window.banner().complain(
        "No plot is in view. Open the timeline, the roofline or a comparison first.");
  QBuffer png;
  view->picture().save(&png, "PNG");
  ask_for_path(window, "Export plot", "PNG (*.png)", "-plot.png",
               [&window, bytes = png.data().toStdString()](const fs::path& path) {
                 write(window, path, bytes);
               });
}

}  // namespace

void build_measure_menu(MainWindow& window, QMenu* menu) {
  using Tab = Instruments::Tab;
  Instruments& docks = window.instruments();
  add_command(menu, "&Timeline", "Ctrl+Shift+T", [&] { docks.bring_up(Tab::timeline); });
  add_command(menu, "&Roofline", "Ctrl+Shift+R", [&] { docks.bring_up(Tab::roofline); });
  add_command(menu, "Compare &variants", "Ctrl+Shift+V", [&] {
    docks.bring_up(Tab::compare);
    docks.sweep_panel().compare_variants();
  });
  add_command(menu, "&Sweep", "Ctrl+Shift+W", [&] {
    docks.bring_up(Tab::compare);
    docks.sweep_panel().sweep_parameter();
  });
  add_command(menu, "Compare s&olvers", "",
              [&] { window.hand().edit("Compare solvers", add_rival_solvers); });
  add_command(menu, "&Device", "Ctrl+Shift+D", [&] { docks.bring_up(Tab::device); });
  menu->addSeparator();
  const auto add_export = [&](const char* text, const char* filter, const char* ending,
                              std::string (*format)(const instruments::Dossier&)) {
    add_command(menu, text, "", [=, &window, &docks] {
      ask_for_path(window, "Export measurements", filter, ending,
                   [=, &window, &docks](const fs::path& path) {
                     window.banner().announce("Measuring, for " + path.filename().string() + "…");
                     docks.with_dossier([=, &window](const instruments::Dossier& dossier) {
                       write(window, path, format(dossier));
                     });
                   });
    });
  };
  add_export("Export &HTML report…", "Web page (*.html)", "-report.html", instruments::to_html);
  add_export("Export &CSV…", "CSV (*.csv)", "-timings.csv", instruments::to_csv);
  add_export("Export &JSON…", "JSON (*.json)", "-timings.json", instruments::to_json);
  add_export("Export Chrome tr&ace…", "Chrome trace (*.json)", "-trace.json",
             instruments::to_chrome_trace);
  add_command(menu, "Export &plot…", "", [&] { export_plot(window); });
}

}  // namespace warplight::desktop
