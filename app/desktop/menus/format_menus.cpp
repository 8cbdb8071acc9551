// The choices about how files are read and written, which the command line has as flags.

#include <QActionGroup>

#include "app/desktop/dialogs/dialogs.hpp"
#include "app/desktop/menus/commands.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/session/source_options.hpp"

namespace warplight::desktop {
namespace {

/// A submenu whose entries exclude each other. `current` is asked each time that it opens.
void add_choices(QMenu* parent, const std::string& title, const std::vector<std::string>& entries,
                 const std::function<std::size_t()>& current,
                 const std::function<void(std::size_t)>& choose) {
  QMenu* menu = parent->addMenu(menu_text(title));
  auto* group = new QActionGroup(menu);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    QAction* action = add_command(menu, menu_text(entries[i]), "", [=] { choose(i); });
    action->setObjectName(qt(title + ": " + entries[i]));
    action->setCheckable(true);
    group->addAction(action);
  }
  QObject::connect(menu, &QMenu::aboutToShow, menu, [=] {
    if (QAction* action = group->actions().value(static_cast<qsizetype>(current())))
      action->setChecked(true);
  });
}

}  // namespace

void build_reading_menu(MainWindow& window, QMenu* menu) {
  Workspace& workspace = window.workspace();
  add_command(menu, "&Axes, spacing and pages…", "", [&window] { ask_how_to_read(window); });
  for (const session::SourceOption& option : session::source_options()) {
    if (option.title.empty()) continue;
    std::vector<std::string> entries = option.choices;
    entries.insert(entries.begin(), "automatic");
    const auto current = [&workspace, &option, entries]() -> std::size_t {
      const session::Source* source = workspace.document().current_source();
      const std::string word = source != nullptr ? option.get(*source) : "";
      return word.empty() ? 0 : std::ranges::find(entries, word) - entries.begin();
    };
    add_choices(menu, option.title, entries, current, [&workspace, &option](std::size_t index) {
      if (workspace.document().current_source() == nullptr) return;
      workspace.edit("Change how the file is read", [&](session::Document& document) {
        option.set(document.sources[document.current], index > 0 ? option.choices[index - 1] : "");
      });
    });
  }
}

void build_writing_menu(MainWindow& window, QMenu* menu) {
  io::WriteOptions& options = window.exporter().write_options();
  static constexpr std::array<std::optional<int>, 6> kQualities = {std::nullopt, 100, 90,
                                                                   80,           60,  40};
  std::vector<std::string> qualities;
  qualities.reserve(kQualities.size());
  for (const std::optional<int> quality : kQualities)
    qualities.push_back(quality ? std::to_string(*quality) : "the format's own");
  add_choices(
      menu, "Quality", qualities,
      [&] { return std::ranges::find(kQualities, options.quality) - kQualities.begin(); },
      [&](std::size_t index) { options.quality = kQualities.at(index); });
  add_choices(
      menu, "Metadata", {"all but the location and previews", "the location too", "none"},
      [&] { return static_cast<std::size_t>(options.metadata); },
      [&](std::size_t index) { options.metadata = static_cast<io::KeptMetadata>(index); });
}

}  // namespace warplight::desktop
