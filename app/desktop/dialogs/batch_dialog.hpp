#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <thread>

#include "app/session/batch/batch.hpp"

namespace warplight::desktop {

/// Applies a document's steps to a folder, with progress and cancel. It deletes itself when it
/// closes.
class BatchDialog : public QDialog {
 public:
  BatchDialog(session::Document document, const session::DeviceChoice& device,
              const io::WriteOptions& writing, bool ends_in_table, QWidget* parent);

  /// While a batch runs, this cancels it and leaves the dialog open.
  void reject() override;

 private:
  QLineEdit* add_path(QFormLayout& form, const QString& name, const QString& initial,
                      const QString& when_empty, bool is_folder);
  session::BatchRequest request() const;
  void start();
  std::string work(session::BatchRequest request, const std::stop_token& stop);
  void finish(const std::string& summary);

  session::Document document_;
  session::DeviceChoice device_;
  io::WriteOptions writing_;
  QWidget* settings_ = new QWidget;
  QLineEdit* folder_;
  QLineEdit* out_dir_;
  QLineEdit* sheet_;
  QComboBox* format_ = new QComboBox;
  QComboBox* pages_ = new QComboBox;
  QProgressBar* progress_ = new QProgressBar;
  QPlainTextEdit* log_ = new QPlainTextEdit;
  QLabel* summary_;
  QPushButton* start_ = new QPushButton("Start");
  QPushButton* close_ = new QPushButton("Close");
  std::jthread thread_;
};

}  // namespace warplight::desktop
