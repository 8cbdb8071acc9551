#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMenuBar>
#include <QVBoxLayout>

#include "app/desktop/dialogs/dialogs.hpp"
#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {
namespace {

void show_page(QMainWindow& window, const QString& title, const QString& html) {
  auto* dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* column = new QVBoxLayout(dialog);
  column->setContentsMargins(20, 16, 20, 16);
  column->addWidget(new QLabel(html));
  column->addWidget(buttons);
  dialog->open();
}

using Section = QStringList;  // Rows of a table, the first of which is a heading.

QString heading_row(const QString& title) {
  return QString("<tr><td colspan=2 style='padding-top: 8px; color: %1'><b>%2</b></td></tr>")
      .arg(colour_of(theme().accent).name(), title);
}

QString shortcut_row(const QString& what, const QString& how) {
  return QString("<tr><td>%1&nbsp;&nbsp;&nbsp;</td><td style='color: %2'>%3</td></tr>")
      .arg(what.toHtmlEscaped(), colour_of(theme().quiet).name(), how.toHtmlEscaped());
}

QList<Section> sections_of(const QMenuBar& bar) {
  QList<Section> sections = {
      {heading_row("On the picture"), shortcut_row("Zoom about the pointer", "Wheel"),
       shortcut_row("Pan", "Drag, or arrows"), shortcut_row("Fit, or look closer", "Double click"),
       shortcut_row("Move the wipe", "Shift+arrows"),
       shortcut_row("Go along Z", "Ctrl+wheel, or , and ."),
       shortcut_row("Go along T", "Shift+wheel, or < and >"),
       shortcut_row("Get a pointer for the arrows", "Space"),
       shortcut_row("Start or end its drag", "Space"),
       shortcut_row("Sort a grid by this column", "Enter")},
      {heading_row("In code"), shortcut_row("Find", "Ctrl+F"),
       shortcut_row("Next control", "Ctrl+Tab")}};
  for (const QAction* menu : bar.actions()) {
    Section& section = sections.emplace_back(heading_row(menu->text().remove('&')));
    for (const QAction* action : menu->menu()->actions()) {
      if (!action->shortcut().isEmpty())
        section.append(shortcut_row(action->objectName(), action->shortcut().toString()));
    }
  }
  return sections;
}

}  // namespace

void show_shortcuts(QMainWindow& window) {
  constexpr qsizetype kRowsInColumn = 28;
  constexpr qsizetype kFewestRows = 3;
  QList<Section> columns(1);
  for (const Section& section : sections_of(*window.menuBar())) {
    if (columns.back().size() + kFewestRows > kRowsInColumn) columns.emplace_back();
    for (const QString& row : section) {
      if (columns.back().size() == kRowsInColumn) columns.append(Section{section.front()});
      columns.back() += row;
    }
  }
  QString html;
  for (const Section& column : columns)
    html +=
        "<td style='padding-right: 20px'><table cellspacing=3>" + column.join("") + "</table></td>";
  show_page(window, "Keys and mouse", "<table><tr>" + html + "</tr></table>");
}

void show_about(QMainWindow& window) {
  show_page(window, "About Warplight",
            "<h3>Warplight</h3><p>Runs CUDA kernels on images and matrices, and shows what each "
            "one costs.<br>Free software under the MIT licence.</p>"
            "<p>Photographs by Rachel Michetti, Stefan van der Walt and Lav Varshney (CC0).<br>The "
            "Inter typeface is by Rasmus Andersson (SIL Open Font Licence).</p>");
}

}  // namespace warplight::desktop
