#include "app/desktop/widgets/theme.hpp"

#include <QApplication>
#include <QFileDialog>
#include <QFontDatabase>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QTreeView>

#include "app/desktop/widgets/elision.hpp"
#include "assets/assets.hpp"

namespace warplight::desktop {
namespace {

const render::Palette* current_theme = &render::kDarkPalette;

// Combo boxes and check boxes are left to FlatStyle, since a style sheet would need image files
// for their arrows and ticks.
constexpr const char* kStyleSheet = R"(
QMainWindow::separator, QSplitter::handle { background: @canvas; width: 4px; height: 4px; }
QDockWidget { color: @quiet; font-weight: 600; }
QDockWidget::title { background: @window; padding: 6px 10px; }
QDockWidget::close-button { subcontrol-position: right; right: 6px; border: none; }
QDockWidget::float-button { subcontrol-position: right; right: 24px; border: none; }
QDockWidget > QWidget, QScrollArea > QWidget > QWidget { background: @panel; }
QScrollArea, QAbstractItemView, QPlainTextEdit { border: 1px solid @panel; }
QScrollArea:focus, QAbstractItemView:focus, QPlainTextEdit:focus { border-color: @accent; }
QAbstractItemView { outline: 0; }
QListView::item, QTreeView::item { padding: 4px 6px; border: none; }
QListView::item:selected, QTreeView::item:selected { background: @selection; color: @text; }
QPlainTextEdit { background: @panel; color: @text; selection-background-color: @selection; selection-color: @text; }
QPushButton:disabled { color: @quiet; background: @panel; }
QTableView { gridline-color: @raised; }
QHeaderView, QTableCornerButton::section { background: @panel; border: none; }
QHeaderView::section { background: @panel; color: @quiet; border: none; border-bottom: 1px solid @raised; padding: 4px 9px; }
QToolBar { border: none; padding: 4px 8px; spacing: 2px; background: @window; }
QToolBar::separator { background: @line; width: 1px; margin: 5px 8px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 4px 8px; }
QPushButton { background: @raised; border: 1px solid @line; border-radius: 5px; padding: 5px 12px; }
QToolButton:hover, QPushButton:hover { background: @line; }
QToolButton:checked { background: @selection; }
QLineEdit, QSpinBox { background: @window; border: 1px solid @line; border-radius: 5px; padding: 3px 6px; }
QToolButton:focus, QPushButton:focus, QPushButton:default, QLineEdit:focus, QSpinBox:focus { border-color: @accent; }
QPushButton:focus { background: @selection; }
QSlider { min-height: 22px; }
QSlider::groove:horizontal { background: @line; height: 4px; border-radius: 2px; }
QSlider::sub-page:horizontal { background: @accent; border-radius: 2px; }
QSlider::handle:horizontal { background: @text; width: 14px; margin: -5px 0; border-radius: 7px; }
QSlider::handle:horizontal:focus { background: @accent; }
QSlider::sub-page:horizontal:disabled, QSlider::handle:horizontal:disabled { background: @line; }
QLineEdit:disabled { border-color: @raised; background: @panel; }
QScrollBar { background: transparent; width: 10px; height: 10px; }
QScrollBar::handle { background: @line; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 6px; }
QScrollBar::handle:horizontal { min-width: 24px; min-height: 6px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QTabBar { qproperty-drawBase: 0; }
QTabBar { outline: 0; }
QTabBar::tab { background: @window; color: @quiet; border: 1px solid transparent; padding: 5px 9px; }
QTabBar::tab:selected { background: @panel; color: @text; }
QTabBar::tab:selected:focus { border-color: @accent; }
QProgressBar { background: @raised; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QMenuBar::item { padding: 5px 10px; }
QMenuBar::item:selected { background: @selection; }
QStatusBar::item { border: none; }
QStatusBar QLabel { color: @quiet; }
QToolTip { background: @raised; color: @text; border: 1px solid @line; padding: 4px; }
QLabel[role="heading"] { font-weight: 600; font-size: 15px; }
QLabel[role="section"] { font-weight: 600; }
QLabel[role="quiet"] { color: @quiet; }
QLabel[role="error"] { color: @error; }
QLabel[role="note"] { color: @transfer; }
QFileDialog QToolButton { padding: 2px; }
QFileDialog QTreeView::item { padding: 3px 0; }
QFrame#palette QAbstractItemView { border-color: @panel; }
QFrame#banner { background: @raised; border: 1px solid @line; border-left: 3px solid @accent; }
QFrame#banner[error="true"] { border-left-color: @error; }
)";

class FlatStyle final : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("Fusion") {}

  using QProxyStyle::polish;
  void polish(QWidget* widget) override {
    QProxyStyle::polish(widget);
    whole_text_.watch(*widget);
    // Qt's own file dialog starts with columns too narrow for a size, a type or a date.
    const auto* files = qobject_cast<QFileDialog*>(widget);
    if (auto* list = files != nullptr ? files->findChild<QTreeView*>() : nullptr) {
      widget->setMinimumSize(780, 440);
      for (const auto& [column, width] : {std::pair{1, 84}, {2, 110}, {3, 150}})
        list->setColumnWidth(column, std::max(list->columnWidth(column), width));
    }
  }

  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override {
    const auto* combo = qobject_cast<const QComboBox*>(widget);
    if (element != CE_ComboBoxLabel || combo == nullptr)
      return QProxyStyle::drawControl(element, option, painter, widget);
    QStyleOptionComboBox label = *qstyleoption_cast<const QStyleOptionComboBox*>(option);
    label.currentText =
        label.fontMetrics.elidedText(label.currentText, Qt::ElideRight, text_room(*combo));
    QProxyStyle::drawControl(element, &label, painter, widget);
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* answer) const override {
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
    if (hint == SH_ComboBox_Popup || hint == SH_DialogButtonBox_ButtonsHaveIcons ||
        hint == SH_EtchDisabledText)
      return 0;
    return QProxyStyle::styleHint(hint, option, widget, answer);
  }

  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option,
                     const QWidget* widget) const override {
    const bool closes = icon == SP_TitleBarCloseButton || icon == SP_DockWidgetCloseButton;
    if (!closes && icon != SP_TitleBarNormalButton)
      return QProxyStyle::standardIcon(icon, option, widget);
    QPixmap glyph(32, 32);
    glyph.fill(Qt::transparent);
    QPainter painter(&glyph);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0x80, 0x8A, 0x9A), 3.5));  // A grey that reads on both themes.
    if (closes) painter.drawLines(QList<QLine>{{5, 5, 27, 27}, {27, 5, 5, 27}});
    if (!closes) painter.drawRoundedRect(5, 5, 22, 22, 4, 4);
    painter.end();
    return {glyph};
  }

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    const bool box = element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck;
    if (!box && element != PE_PanelButtonCommand)
      return QProxyStyle::drawPrimitive(element, option, painter, widget);
    const bool ticked = box && option->state.testFlag(State_On);
    const bool focused =
        option->state.testFlag(State_HasFocus) && element != PE_IndicatorItemViewItemCheck;
    const QRectF shape = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(colour_of(ticked && focused   ? theme().text
                              : ticked || focused ? theme().accent
                              : box               ? theme().quiet
                                                  : theme().line));
    painter->setBrush(colour_of(ticked ? theme().accent : theme().raised));
    painter->drawRoundedRect(shape, box ? 3 : 5, box ? 3 : 5);
    if (ticked) {
      const auto at = [&](double x, double y) {
        return shape.topLeft() + QPointF(x * shape.width(), y * shape.height());
      };
      painter->setPen(
          QPen(colour_of(theme().panel), 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter->drawPolyline(QPolygonF({at(0.24, 0.52), at(0.43, 0.71), at(0.76, 0.3)}));
    }
    painter->restore();
  }

 private:
  WholeText whole_text_;
};

QPalette widget_palette(const render::Palette& colours) {
  QPalette palette(colour_of(colours.raised), colour_of(colours.window));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, colour_of(colours.text));
    palette.setColor(QPalette::Disabled, role, colour_of(colours.quiet, 0.55));
  }
  palette.setColor(QPalette::Base, colour_of(colours.panel));
  palette.setColor(QPalette::AlternateBase, colour_of(colours.window));
  palette.setColor(QPalette::PlaceholderText, colour_of(colours.quiet));
  palette.setColor(QPalette::Highlight, colour_of(colours.accent));
  palette.setColor(QPalette::HighlightedText, colour_of(colours.panel));
  return palette;
}

}  // namespace

void install_style() {
  QApplication::setStyle(new FlatStyle);
  QStringList families;
  for (const char* asset : {"bold.font", "regular.font"}) {
    const std::string_view file = assets::text_of(asset);
    families = QFontDatabase::applicationFontFamilies(QFontDatabase::addApplicationFontFromData(
        QByteArray::fromRawData(file.data(), std::ssize(file))));
  }
  QFont font(families.value(0));
  font.setPixelSize(13);
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  QApplication::setFont(font);
  QApplication::setWindowIcon(application_icon());
}

void apply_theme(const render::Palette& palette) {
  current_theme = &palette;
  QString sheet = kStyleSheet;
  sheet.replace("@selection", colour_of(palette.accent, 0.26).name(QColor::HexArgb));
  for (const auto& [name, colour] : {std::pair{"@canvas", palette.canvas},
                                     {"@window", palette.window},
                                     {"@panel", palette.panel},
                                     {"@raised", palette.raised},
                                     {"@line", palette.line},
                                     {"@text", palette.text},
                                     {"@quiet", palette.quiet},
                                     {"@accent", palette.accent},
                                     {"@error", palette.error},
                                     {"@transfer", palette.transfer}}) {
    sheet.replace(name, colour_of(colour).name());
  }
  QApplication::setPalette(widget_palette(palette));
  qApp->setStyleSheet(sheet);
}

const render::Palette& theme() { return *current_theme; }

QIcon application_icon() {
  QPixmap icon(128, 128);
  icon.fill(Qt::transparent);
  QPainter painter(&icon);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour_of(render::kDarkPalette.panel));
  painter.drawRoundedRect(icon.rect(), 28, 28);
  painter.setPen(
      QPen(colour_of(render::kDarkPalette.gpu), 14, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(QPolygonF({{22, 38}, {42, 92}, {64, 48}, {86, 92}, {106, 38}}));
  painter.end();
  return {icon};
}

}  // namespace warplight::desktop
