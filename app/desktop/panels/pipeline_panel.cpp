#include "app/desktop/panels/pipeline_panel.hpp"

#include <QAction>
#include <QHeaderView>
#include <QMimeData>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/desktop/panels/step_delegate.hpp"
#include "app/desktop/widgets/empty_hint.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

constexpr const char* kStepMimeType = "application/x-warplight-step";

class StepList : public QTreeView {
 protected:
  void paintEvent(QPaintEvent* event) override {
    QTreeView::paintEvent(event);
    paint_hint_if_empty(*this, "No steps yet. Add a blur, a product or a solver below.");
  }
  void resizeEvent(QResizeEvent* event) override {
    QTreeView::resizeEvent(event);
    scheduleDelayedItemsLayout();
  }
};

}  // namespace

PipelineModel::PipelineModel(Workspace& workspace, const TimingsModel& timings)
    : workspace_(workspace), timings_(timings), steps_(workspace.document().steps) {
  connect(&workspace, &Workspace::document_changed, this, &PipelineModel::follow_document);
  connect(&timings, &TimingsModel::updated, this, [this] { repaint(); });
}

void PipelineModel::follow_document() {
  const Pipeline& steps = workspace_.document().steps;
  const std::vector<session::Wire> before = std::exchange(wires_, session::wires_of(steps));
  if (std::ranges::equal(steps, steps_, {}, &Step::id, &Step::id)) {
    steps_ = steps;
    if (before != wires_) {
      // Wires take room from the titles, which may then wrap.
      Q_EMIT layoutAboutToBeChanged();
      Q_EMIT layoutChanged();
    }
    return repaint();
  }
  beginResetModel();
  steps_ = steps;
  endResetModel();
}

void PipelineModel::repaint() {
  if (!steps_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, 1));
}

void PipelineModel::set_frame(FramePointer frame) {
  frame_ = std::move(frame);
  repaint();
}

void PipelineModel::set_thumbnails(Thumbnails thumbnails) {
  thumbnails_ = std::move(thumbnails);
  repaint();
}

QImage PipelineModel::thumbnail_of(int row) const {
  const auto found = thumbnails_.find(steps_.at(row).id);
  return found != thumbnails_.end() ? found->second : QImage();
}

const char* PipelineModel::symbol_of(int row) const {
  const auto made = frame_->layouts.find(steps_.at(row).id);
  if (made == frame_->layouts.end()) return "";
  const Kind kind = made->second.shape.kind;
  return kind == Kind::table ? "Table" : kind == Kind::sparse ? "Sparse" : "Single";
}

QString PipelineModel::settings_of(int row) const {
  constexpr std::size_t kLongestValue = 12;
  const Step& step = steps_.at(row);
  QStringList parts;
  for (const Settings* settings : {&step.sources, &step.settings}) {
    for (const auto& [key, value] : *settings) {
      if (value.size() <= kLongestValue) parts << qt(key) + ' ' + qt(value);
    }
  }
  return parts.join(", ").simplified();
}

QVariant PipelineModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Step& step = steps_[index.row()];
  const bool failed = frame_->failure && frame_->failure->step_id == step.id;
  const bool is_time = index.column() == 1;
  if (role == Qt::ToolTipRole)
    return tooltip_text(failed ? frame_->failure->message : to_spec(step));
  if (role == Qt::CheckStateRole && !is_time) return step.enabled ? Qt::Checked : Qt::Unchecked;
  if (role == Qt::TextAlignmentRole && is_time)
    return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  const StepReport* report = frame_->report_of(step.id);
  if (role == Qt::ForegroundRole) {
    if (failed || report == nullptr) return colour_of(failed ? theme().error : theme().quiet);
    return colour_of(!is_time ? theme().text : report->on_gpu ? theme().gpu : theme().cpu);
  }
  if (role != Qt::DisplayRole) return {};
  if (!is_time) return qt(title_of(step));
  const std::optional<double> ms = timings_.total_ms([&](const TimingsModel::Row& row) {
    return row.group == TimingsModel::Group::pipeline && row.step_id == step.id;
  });
  if (failed && !step.is_trusted) return "untrusted";
  if (!failed && report != nullptr && report->fused_into != 0) return "fused ↓";
  return qt(failed ? "failed" : !step.enabled ? "off" : ms ? duration_text(*ms) : "");
}

bool PipelineModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::CheckStateRole || !index.isValid()) return false;
  const bool on = value.toInt() == Qt::Checked;
  workspace_.edit_step(steps_[index.row()].id, on ? "Switch on" : "Switch off",
                       [&](Step& step) { step.enabled = on; });
  return true;
}

Qt::ItemFlags PipelineModel::flags(const QModelIndex& index) const {
  if (!index.isValid()) return Qt::ItemIsDropEnabled;
  return QAbstractTableModel::flags(index) | Qt::ItemIsDragEnabled |
         (index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

QStringList PipelineModel::mimeTypes() const { return {kStepMimeType}; }

QMimeData* PipelineModel::mimeData(const QModelIndexList& indexes) const {
  auto* data = new QMimeData;
  data->setData(kStepMimeType, QByteArray::number(steps_.at(indexes.front().row()).id));
  return data;
}

bool PipelineModel::dropMimeData(const QMimeData* data, Qt::DropAction /*action*/, int row,
                                 int /*column*/, const QModelIndex& /*parent*/) {
  const int step_id = data->data(kStepMimeType).toInt();
  const int gap = row < 0 ? rowCount({}) : row;
  workspace_.move_step(step_id, gap > workspace_.document().position_of(step_id) ? gap - 1 : gap);
  return true;
}

PipelinePanel::PipelinePanel(Workspace& workspace, const TimingsModel& timings)
    : model_(workspace, timings), list_(new StepList) {
  set_names(list_, "pipeline", "Pipeline");
  list_->setModel(&model_);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setItemDelegate(new StepDelegate(model_, list_));
  list_->setDragDropMode(QAbstractItemView::InternalMove);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->hideColumn(1);  // The delegate draws the time.
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(list_);
  setAttribute(Qt::WA_StyledBackground);

  const auto follow_selection = [this, &workspace] {
    const Step* step = workspace.selected_step();
    const int row = step != nullptr ? workspace.document().position_of(step->id) : -1;
    if (list_->currentIndex().row() != row) list_->setCurrentIndex(model_.index(row, 0));
  };
  follow_selection();
  connect(&workspace, &Workspace::selection_changed, this, follow_selection);
  connect(list_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [&workspace](const QModelIndex& index) {
            if (index.isValid())
              workspace.select_step(workspace.document().steps.at(index.row()).id);
          });
}

void PipelinePanel::set_actions(QAction* add, const QList<QAction*>& others) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(8, 0, 8, 8);
  row->setSpacing(2);
  auto* wide = new QPushButton("+ Add (Ctrl+K)");
  connect(wide, &QPushButton::clicked, add, &QAction::trigger);
  row->addWidget(wide, 1);
  for (QAction* action : others) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAccessibleName(action->objectName());
    row->addWidget(button);
  }
  list_->addActions(others);
  static_cast<QVBoxLayout*>(layout())->addLayout(row);
}

}  // namespace warplight::desktop
