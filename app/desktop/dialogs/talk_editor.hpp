#pragma once

#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSpinBox>

#include "app/session/talk_file.hpp"

namespace warplight::desktop {

/// Puts a talk together, and keeps it in a file. It deletes itself when it closes.
class TalkEditor : public QDialog {
 public:
  /// `program` lists the scenes. `present` is given the path of the saved talk.
  TalkEditor(const QString& program, std::function<void(const QString&)> present, QWidget* parent);

  const session::TalkFile& talk() const { return talk_; }
  void open_file(const QString& path);
  bool save_file(const QString& path);
  void add(session::TalkItem item);

  void reject() override;

 private:
  QLayout* build_list();
  QWidget* build_item_form();
  QLayout* build_buttons();
  QLineEdit* add_text(QFormLayout& form, const char* name, const char* hint,
                      const std::function<std::string&()>& text);
  void list_scenes(const QString& program);
  void choose_file(const QString& title, const QString& filter, bool saves,
                   const std::function<void(const QString&)>& chosen);
  void save(bool asks, const std::function<void()>& then);
  bool may_discard();
  void move_item(int by);
  void show_talk(int row);
  void show_item();
  session::TalkItem& item() { return talk_.items.at(list_->currentRow()); }

  session::TalkFile talk_;
  session::TalkFile saved_;
  QString path_;
  std::function<void(const QString&)> present_;
  QListWidget* list_ = new QListWidget;
  QMenu* additions_ = new QMenu(this);
  QWidget* item_form_ = nullptr;
  QLineEdit* title_ = nullptr;
  QLineEdit* speaker_ = nullptr;
  QSpinBox* minutes_ = new QSpinBox;
  std::vector<std::pair<QLineEdit*, std::string session::TalkItem::*>> item_fields_;
  QPlainTextEdit* notes_ = new QPlainTextEdit;
  QLabel* problem_;
};

}  // namespace warplight::desktop
