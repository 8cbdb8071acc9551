#include <QClipboard>
#include <QFile>
#include <QGuiApplication>
#include <QMenuBar>
#include <QSettings>

#include "app/desktop/dialogs/batch_dialog.hpp"
#include "app/desktop/dialogs/dialogs.hpp"
#include "app/desktop/dialogs/grid_editor.hpp"
#include "app/desktop/dialogs/palette.hpp"
#include "app/desktop/editor/code_docks.hpp"
#include "app/desktop/hand/hand.hpp"
#include "app/desktop/menus/commands.hpp"
#include "app/desktop/panels/pipeline_panel.hpp"
#include "app/desktop/panels/stack_bar.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/session/streams.hpp"
#include "compute/io/video/v4l2.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {
namespace {

void add_switch(QMenu* menu, const QString& text, const char* keys, bool on,
                const std::function<void(bool)>& slot) {
  QAction* action = add_command(menu, text, keys, slot);
  action->setCheckable(true);
  action->setChecked(on);
}

void type_matrix(MainWindow& window) {
  auto* editor = new GridEditor("New matrix", {3, 3, {1, 0, 0, 0, 1, 0, 0, 0, 1}}, &window);
  QObject::connect(editor, &QDialog::accepted, &window, [editor, &window] {
    window.opener().open_text(
        qt(to_text(editor->grid())).replace(' ', ',').replace(';', '\n').toStdString() + '\n');
  });
  editor->open();
}

void add_camera_menu(MainWindow& window, QMenu* menu) {
  QMenu* cameras = menu->addMenu("Open a camera");
  QObject::connect(cameras, &QMenu::aboutToShow, cameras, [cameras, &window] {
    cameras->clear();
    for (const auto& [number, name] : io::list_cameras()) {
      const std::string path = fmt::format("{}{}", session::kCameraPrefix, number);
      add_command(cameras, menu_text(fmt::format("{} ({})", name, path)), "",
                  [&window, path] { window.opener().open({path}); });
    }
    if (cameras->isEmpty()) cameras->addAction("There is no camera")->setEnabled(false);
  });
}

void build_file_menu(MainWindow& window, QMenu* menu) {
  add_command(menu, "&Open…", "Ctrl+O", [&] { ask_to_open(window); });
  add_command(menu, "Open a folder as a &volume…", "Ctrl+Shift+O",
              [&] { ask_to_open_folder(window); });
  add_camera_menu(window, menu);
  QMenu* recent = menu->addMenu("Open &recent");
  QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, &window] {
    recent->clear();
    for (const QString& path : SessionKeeper::recent()) {
      add_command(recent, menu_text(path.toStdString()), "",
                  [&window, path] { window.opener().open({path.toStdString()}); });
    }
    recent->addSeparator();
    add_command(recent, "The last session", "", [&window] {
      window.sessions().open_session(Autosave::last_session(), SessionKeeper::Origin::autosave);
    })->setEnabled(QFile::exists(qt(Autosave::last_session().string())));
  });
  add_command(menu, "New &matrix…", "Ctrl+N", [&] { type_matrix(window); });
  add_command(menu, "&Next file in folder", "PgDown; Ctrl+]",
              [&] { window.opener().step_through_folder(true); });
  add_command(menu, "&Previous file in folder", "PgUp; Ctrl+[",
              [&] { window.opener().step_through_folder(false); });
  build_reading_menu(window, menu->addMenu("Rea&d this file as"));
  add_command(menu, "&Close file", "Ctrl+W", [&] { window.opener().close_current(); });
  menu->addSeparator();
  add_command(menu, "&Save session", "Ctrl+S", [&] {
    if (window.sessions().session_path().empty()) return ask_to_save_session(window);
    window.sessions().save_session(window.sessions().session_path());
  });
  add_command(menu, "Save session &as…", "Ctrl+Shift+S", [&] { ask_to_save_session(window); });
  add_command(menu, "&Export result…", "Ctrl+E", [&] { ask_to_export(window); });
  build_writing_menu(window, menu->addMenu("Export op&tions"));
  add_command(menu, "Apply to a &folder…", "Ctrl+B", [&] {
    const bool on_gpu = window.view_bar().mode() != Mode::cpu;
    session::DeviceChoice device = session::parse_device(on_gpu ? window.device().id() : "cpu");
    if (on_gpu) device.mode = session::DeviceChoice::Mode::automatic;
    const Value& result = window.evaluator().frame()->result;
    (new BatchDialog(window.workspace().document(), device, window.exporter().write_options(),
                     result && result.shape().kind == Kind::table, &window))
        ->open();
  });
  menu->addSeparator();
  add_command(menu, "&Quit", "Ctrl+Q", [&] { window.close(); });
}

void build_edit_menu(MainWindow& window, QMenu* menu) {
  Workspace& workspace = window.workspace();
  QAction* undo = add_command(menu, "&Undo", "Ctrl+Z", [&] { workspace.undo(); });
  QAction* redo = add_command(menu, "&Redo", "Ctrl+Shift+Z; Ctrl+Y", [&] { workspace.redo(); });
  const auto name_them = [undo, redo, &workspace] {
    const session::History& history = workspace.history();
    for (const auto& [action, verb, title] :
         {std::tuple{undo, "&Undo", history.undo_title()}, {redo, "&Redo", history.redo_title()}}) {
      action->setText(title.empty() ? verb : verb + (": " + menu_text(title)));
      action->setEnabled(!title.empty());
    }
  };
  name_them();
  QObject::connect(&workspace, &Workspace::document_changed, menu, name_them);
  menu->addSeparator();
  add_command(menu, "&Copy result", "Ctrl+C", [&] { window.exporter().copy_result(); });
  add_command(menu, "Copy as command &line", "Ctrl+Shift+C",
              [&] { window.exporter().copy_command_line(); });
  add_command(menu, "Copy as P&ython", "", [&] { window.exporter().copy_python(); });
  add_command(menu, "&Paste", "Ctrl+V", [&] {
    if (const QMimeData* data = QGuiApplication::clipboard()->mimeData())
      window.opener().paste(*data);
  });
  menu->addSeparator();
  add_command(menu, "Cancel or &dismiss", "Esc", [&] { window.back_out(); });
}

void build_view_menu(MainWindow& window, QMenu* menu, bool remembers) {
  Viewport& viewport = window.viewport();
  add_command(menu, "&Fit", "F; Ctrl+0", [&] { viewport.set_camera(std::nullopt); });
  add_command(menu, "&Actual size", "1", [&] {
    viewport.set_camera(render::Camera{viewport.scene().camera.centre, 1});
  });
  add_command(menu, "Zoom &in", "+; =", [&] { viewport.zoom_by(2); });
  add_command(menu, "Zoom &out", "-", [&] { viewport.zoom_by(0.5); });
  for (const QList<QAction*>& group :
       {window.view_bar().arrangement_actions(), window.view_bar().tool_actions()}) {
    menu->addSeparator();
    menu->addActions(group);
  }
  menu->addSeparator();
  add_command(menu, "Play or pa&use", "K", [&] { window.stack_bar().play_or_pause(); });
  add_switch(menu, "&Grid of cells", "G", false, [&](bool on) { window.set_grid_visible(on); });
  add_switch(menu, "&Times above the picture", "O", true,
             [&](bool on) { window.timings().set_scoreboard_visible(on); });
  add_switch(menu, "&Light theme", "Ctrl+T", &theme() == &render::kLightPalette,
             [&viewport, remembers](bool light) {
               apply_theme(light ? render::kLightPalette : render::kDarkPalette);
               if (remembers) QSettings().setValue("theme", light ? "light" : "dark");
               viewport.update();
             });
  add_switch(menu, "Full &screen", "F11", false, [&](bool on) {
    window.setWindowState(window.windowState().setFlag(Qt::WindowFullScreen, on));
  });
  menu->addSeparator();
  add_panel_commands(window, menu);
}

void add_families(Hand& hand, QMenu* menu) {
  std::map<std::string, QMenu*> families;
  for (const std::string& name : ops::catalog().names()) {
    const Operation& operation = *ops::catalog().overloads(name).front();
    QMenu*& family = families[operation.family];
    if (family == nullptr)
      family = menu->addMenu(qt(operation.family).left(1).toUpper() + qt(operation.family).mid(1));
    add_command(family, menu_text(operation.title), "", [&hand, name] { hand.add_step(name); });
  }
}

void add_recipe(MainWindow& window, session::Offer recipe) {
  const Frame& frame = *window.evaluator().frame();
  const session::Document& document = window.workspace().document();
  const Step* selected = window.workspace().selected_step();
  Layout input;
  if (frame.input.value) input = {frame.input.value.shape(), frame.input.value.facts()};
  for (int i = 0; selected != nullptr && i <= document.position_of(selected->id); ++i) {
    const auto made = frame.layouts.find(document.steps[i].id);
    if (made != frame.layouts.end()) input = made->second;
  }
  const std::optional<int> channel = session::choice_of_stain(recipe, input);
  if (channel) recipe.specs.insert(recipe.specs.begin(), fmt::format("pick:c={}", *channel));
  window.workspace().add_recipe(recipe);
  if (!channel) return;
  const Names& names = input.facts.channel_names;
  window.banner().announce(
      fmt::format("The recipe starts with channel {}{}. Its Pick step chooses another.", *channel,
                  names ? ", " + names->at(*channel) : ""));
}

void build_operation_menu(MainWindow& window, QMenu* menu) {
  Workspace& workspace = window.workspace();
  QAction* add = add_command(menu, "&Add a step…", "Ctrl+K", [&] {
    auto* palette = new Palette(&window);
    QObject::connect(palette, &Palette::chosen, &window, [&window](const session::Offer& offer) {
      offer.is_recipe ? add_recipe(window, offer) : window.hand().add_step(offer.name);
    });
    palette->show();
  });
  add_families(window.hand(), menu->addMenu("Add from a &family"));
  QMenu* recipes = menu->addMenu("Add a re&cipe");
  for (const session::Offer& recipe : session::recipes())
    add_command(recipes, menu_text(recipe.title), "",
                [&window, recipe] { add_recipe(window, recipe); });
  menu->addSeparator();
  const auto on_step = [&](const char* text, const char* keys, const char* symbol,
                           void (*change)(Workspace&, const Step&)) {
    QAction* action = add_command(menu, text, keys, [&workspace, change] {
      if (const Step* step = workspace.selected_step()) change(workspace, Step(*step));
    });
    const auto follow_selection = [action, &workspace] {
      action->setEnabled(workspace.selected_step() != nullptr);
    };
    follow_selection();
    QObject::connect(&workspace, &Workspace::selection_changed, action, follow_selection);
    action->setIconText(symbol);
    action->setToolTip(QString("%1 (%2)").arg(action->objectName(), keys));
    return action;
  };
  static constexpr auto kShift = [](Workspace& space, const Step& step, int by) {
    space.move_step(step.id, space.document().position_of(step.id) + by);
  };
  window.pipeline_panel().set_actions(
      add, {on_step("Move step &up", "Ctrl+Up", "↑",
                    [](Workspace& space, const Step& step) { kShift(space, step, -1); }),
            on_step("Move step &down", "Ctrl+Down", "↓",
                    [](Workspace& space, const Step& step) { kShift(space, step, 1); }),
            on_step("&Remove step", "Del", "×",
                    [](Workspace& space, const Step& step) { space.remove_step(step.id); })});
  on_step("&Switch step on or off", "Ctrl+D", "", [](Workspace& space, const Step& step) {
    space.edit_step(step.id, step.enabled ? "Switch off" : "Switch on",
                    [](Step& changed) { changed.enabled = !changed.enabled; });
  });
  on_step("Reset &parameters", "Ctrl+R", "", [](Workspace& space, const Step& step) {
    space.edit_step(step.id, "Reset parameters", [](Step& changed) {
      std::erase_if(changed.settings, [key = session::code_key_of(changed)](const auto& setting) {
        return key.empty() || (setting.first != key && setting.first != "file");
      });
    });
  });
  menu->addSeparator();
  menu->addActions(window.view_bar().mode_actions());
  build_device_menu(window, menu->addMenu("De&vice"));
  add_switch(menu, "&Keep timing", "Ctrl+M", false,
             [&](bool on) { window.evaluator().set_continuous(on); });
}

void build_kernel_menu(MainWindow& window, QMenu* menu) {
  const auto then_edit = [&window](const std::function<void(Workspace&)>& change) {
    return [&window, change] {
      change(window.workspace());
      window.code_docks().show_code();
    };
  };
  add_command(menu, "New &formula", "Ctrl+Shift+F",
              then_edit([](Workspace& space) { space.add_step("expr"); }));
  add_command(menu, "New &kernel", "Ctrl+Shift+K",
              then_edit([](Workspace& space) { space.add_step("kernel"); }));
  add_command(menu, "Show &source", "Ctrl+U", [&] { window.code_docks().show_code(); });
  menu->addSeparator();
  for (const session::Template& example : session::templates()) {
    add_command(menu, menu_text(example.title()), "",
                then_edit([example](Workspace& space) { space.add_template(example); }));
  }
}

}  // namespace

void build_menus(MainWindow& window, bool remembers) {
  QMenuBar& bar = *window.menuBar();
  build_file_menu(window, bar.addMenu("&File"));
  build_edit_menu(window, bar.addMenu("&Edit"));
  build_view_menu(window, bar.addMenu("&View"), remembers);
  build_operation_menu(window, bar.addMenu("&Operation"));
  build_draw_menu(window, bar.addMenu("D&raw"));
  build_kernel_menu(window, bar.addMenu("&Kernel"));
  build_measure_menu(window, bar.addMenu("&Measure"));
  build_demo_menu(window, bar.addMenu("&Demo"));
  QMenu* help = bar.addMenu("&Help");
  add_command(help, "&Keys and mouse", "F1", [&] { show_shortcuts(window); });
  add_command(help, "&About", "", [&] { show_about(window); });
}

}  // namespace warplight::desktop
