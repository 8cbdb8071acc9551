#include "app/desktop/dialogs/help.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMenuBar>
#include <QVBoxLayout>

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

QString shortcut_row(const QString& what, const QString& how) {
  return QString("<tr><td>%1&nbsp;&nbsp;&nbsp;</td><td style='color: %2'>%3</td></tr>")
      .arg(what.toHtmlEscaped(), colour_of(theme().quiet).name(), how.toHtmlEscaped());
}

}  // namespace

void show_shortcuts(QMainWindow& window) {
  QStringList rows = {shortcut_row("Zoom about the pointer", "Wheel"),
                      shortcut_row("Pan", "Drag, or arrows"),
                      shortcut_row("Fit, or look closer", "Double click"),
                      shortcut_row("Move the wipe", "Shift+arrows")};
  for (const QAction* menu : window.menuBar()->actions()) {
    for (const QAction* action : menu->menu()->actions()) {
      if (!action->shortcut().isEmpty())
        rows.append(shortcut_row(action->objectName(), action->shortcut().toString()));
    }
  }
  QString html = "<table><tr>";
  const qsizetype each = (rows.size() + 2) / 3;
  for (qsizetype first = 0; first < rows.size(); first += each) {
    html += "<td style='padding-right: 28px'><table cellspacing=5>" +
            rows.mid(first, each).join("") + "</table></td>";
  }
  show_page(window, "Keys and mouse", html + "</tr></table>");
}

void show_about(QMainWindow& window) {
  show_page(window, "About Warplight",
            "<h3>Warplight</h3><p>Runs CUDA kernels on images and matrices, and shows what each "
            "one costs.<br>Free software under the MIT licence.</p>"
            "<p>Photographs by Rachel Michetti, Stefan van der Walt and Lav Varshney (CC0).<br>The "
            "Inter typeface is by Rasmus Andersson (SIL Open Font Licence).</p>");
}

}  // namespace warplight::desktop
