#pragma once

#include <QAbstractTableModel>
#include <QTreeView>

#include "app/desktop/panels/timings_model.hpp"
#include "app/desktop/work/thumbnails.hpp"
#include "app/desktop/work/workspace.hpp"
#include "app/session/wiring.hpp"

namespace warplight::desktop {

/// The steps: each with a switch, its title and its time. Rows can be dragged into a new order.
class PipelineModel : public QAbstractTableModel {
 public:
  PipelineModel(Workspace& workspace, const TimingsModel& timings);

  void set_frame(FramePointer frame);
  void set_thumbnails(Thumbnails thumbnails);

  const std::vector<session::Wire>& wires() const { return wires_; }
  /// Empty if there is none, and then there is the name of an icon.
  QImage thumbnail_of(int row) const;
  const char* symbol_of(int row) const;
  /// What the user has set, in short.
  QString settings_of(int row) const;

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(steps_.size());
  }
  int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 2; }
  QVariant data(const QModelIndex& index, int role) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
  QStringList mimeTypes() const override;
  QMimeData* mimeData(const QModelIndexList& indexes) const override;
  bool dropMimeData(const QMimeData* data, Qt::DropAction action, int row, int column,
                    const QModelIndex& parent) override;

 private:
  void follow_document();
  void repaint();

  Workspace& workspace_;
  const TimingsModel& timings_;
  Pipeline steps_;
  std::vector<session::Wire> wires_ = session::wires_of(steps_);
  Thumbnails thumbnails_;
  FramePointer frame_ = std::make_shared<Frame>();
};

class PipelinePanel : public QWidget {
 public:
  PipelinePanel(Workspace& workspace, const TimingsModel& timings);

  /// Puts buttons under the list. `others` also make its context menu.
  void set_actions(QAction* add, const QList<QAction*>& others);
  PipelineModel& model() { return model_; }

 private:
  PipelineModel model_;
  QTreeView* list_;
};

}  // namespace warplight::desktop
