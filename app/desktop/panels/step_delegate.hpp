#pragma once

#include <QAbstractItemView>
#include <QStyledItemDelegate>

namespace warplight::desktop {

class PipelineModel;

/// Draws a step: its switch, its result in small, its whole title, and under that its settings and
/// its time. Where the pipeline branches, its wires run down the right side.
class StepDelegate final : public QStyledItemDelegate {
 public:
  StepDelegate(const PipelineModel& model, QAbstractItemView* view)
      : QStyledItemDelegate(view), model_(model), view_(*view) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;

 private:
  int wires_width() const;
  int text_width() const;
  void paint_wires(QPainter& painter, const QRect& area, int row) const;

  const PipelineModel& model_;
  const QAbstractItemView& view_;
};

}  // namespace warplight::desktop
