#include "app/desktop/dialogs/palette.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

#include <fmt/core.h>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {
namespace {

constexpr int kNameRole = Qt::UserRole;
constexpr int kSummaryRole = Qt::UserRole + 1;

class OperationDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                 const QModelIndex& /*index*/) const override {
    return {100, 46};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    if (option.state.testFlag(QStyle::State_Selected))
      painter->fillRect(option.rect, colour_of(theme().accent, 0.26));
    const QRect area = option.rect.adjusted(10, 6, -10, -6);
    painter->setPen(colour_of(theme().text));
    painter->drawText(area, Qt::AlignTop, index.data().toString());
    painter->setPen(colour_of(theme().quiet));
    painter->drawText(area, Qt::AlignTop | Qt::AlignRight, index.data(kNameRole).toString());
    painter->drawText(area, Qt::AlignBottom,
                      option.fontMetrics.elidedText(index.data(kSummaryRole).toString(),
                                                    Qt::ElideRight, area.width()));
  }
};

}  // namespace

Palette::Palette(QWidget* parent) : QFrame(parent, Qt::Popup) {
  setObjectName("palette");
  setAttribute(Qt::WA_DeleteOnClose);
  setFrameShape(QFrame::StyledPanel);
  query_->setPlaceholderText("What do you want to do? Denoise, count cells, straighten, solve…");
  query_->setAccessibleName("Search");
  list_->setAccessibleName("Operations");
  list_->setItemDelegate(new OperationDelegate(this));
  list_->setFocusProxy(query_);
  auto* column = new QVBoxLayout(this);
  column->addWidget(query_);
  column->addWidget(list_);
  resize(std::min(640, parent->width()), std::min(470, parent->height() - 90));
  move(parent->mapToGlobal(QPoint((parent->width() - width()) / 2, 76)));
  query_->setFocus();
  connect(query_, &QLineEdit::textChanged, this, &Palette::search);
  connect(query_, &QLineEdit::returnPressed, this, &Palette::choose);
  connect(list_, &QListWidget::itemClicked, this, &Palette::choose);
  search({});
}

void Palette::search(const QString& query) {
  list_->clear();
  offers_ = session::search(query.toStdString());
  for (const session::Offer& offer : offers_) {
    auto* item = new QListWidgetItem(qt(offer.title), list_);
    item->setData(
        kNameRole,
        qt(offer.is_recipe ? fmt::format("recipe of {} steps", offer.specs.size()) : offer.name));
    item->setData(kSummaryRole, qt(offer.summary));
    item->setToolTip(tooltip_text(offer.summary));
  }
  if (list_->count() == 0)
    (new QListWidgetItem("No operation mentions that. Try fewer or other words.", list_))
        ->setFlags(Qt::NoItemFlags);
  list_->setCurrentRow(0);
}

void Palette::choose() {
  if (offers_.empty() || list_->currentRow() < 0) return;
  const session::Offer offer = offers_.at(list_->currentRow());
  close();
  Q_EMIT chosen(offer);
}

void Palette::keyPressEvent(QKeyEvent* event) {
  const int rows = event->key() == Qt::Key_Down       ? 1
                   : event->key() == Qt::Key_Up       ? -1
                   : event->key() == Qt::Key_PageDown ? 8
                   : event->key() == Qt::Key_PageUp   ? -8
                                                      : 0;
  if (rows == 0) return QFrame::keyPressEvent(event);
  list_->setCurrentRow(std::clamp(list_->currentRow() + rows, 0, list_->count() - 1));
}

}  // namespace warplight::desktop
