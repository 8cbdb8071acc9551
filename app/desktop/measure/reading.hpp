#pragma once

#include <QProgressBar>
#include <QSplitter>
#include <QVBoxLayout>

#include "app/desktop/widgets/chart_view.hpp"
#include "app/desktop/widgets/table_view.hpp"
#include "app/desktop/widgets/text.hpp"

namespace warplight::desktop {

/// What an instrument shows: a chart, a table, and a sentence about both.
class Reading : public QWidget {
 public:
  Reading(const QString& name, Qt::Orientation orientation) {
    setAttribute(Qt::WA_StyledBackground);
    set_names(chart_, name + " chart", name + " chart");
    set_names(table_, name + " table", name + " table");
    set_names(progress_, name + " progress", "Progress");
    progress_->setTextVisible(false);
    QSizePolicy steady = progress_->sizePolicy();
    steady.setRetainSizeWhenHidden(true);
    progress_->setSizePolicy(steady);
    progress_->hide();
    auto* split = new QSplitter(orientation);
    split->addWidget(chart_);
    split->addWidget(table_);
    split->setSizes({400, 600});
    remark_->setContentsMargins(9, 2, 9, 4);
    column_->setContentsMargins(0, 0, 0, 0);
    column_->setSpacing(0);
    column_->addWidget(split, 1);
    column_->addWidget(remark_);
    column_->addWidget(progress_);
  }

  void present(render::Chart chart, const instruments::Table& table, const std::string& remark) {
    chart_->set_chart(std::move(chart));
    table_->set_table(table);
    table_->show();
    remark_->setText(qt(remark));
  }

  void set_notice(const std::string& notice) {
    chart_->set_notice(notice);
    table_->hide();
    remark_->clear();
  }

  void set_remark(const std::string& remark) { remark_->setText(qt(remark)); }

  /// `total` is 0 if it is unknown.
  void show_progress(int done, int total) {
    progress_->setRange(0, total);
    progress_->setValue(done);
    progress_->show();
  }
  void hide_progress() { progress_->hide(); }

  const ChartView& chart() const { return *chart_; }

 protected:
  QVBoxLayout& column() { return *column_; }
  const TableView& table() const { return *table_; }

 private:
  QVBoxLayout* column_ = new QVBoxLayout(this);
  ChartView* chart_ = new ChartView;
  TableView* table_ = new TableView;
  QProgressBar* progress_ = new QProgressBar;
  QLabel* remark_ = plain_label({}, "quiet");
};

}  // namespace warplight::desktop
