#include "app/desktop/dialogs/talk_editor.hpp"

#include <QFileDialog>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMessageBox>
#include <QProcess>
#include <QPushButton>

#include "app/desktop/menus/commands.hpp"
#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

using session::TalkItem;

constexpr const char* kTalkFilter = "Talks (*.wltalk)";

QString label_of(const TalkItem& item) {
  if (!item.title.empty()) return qt(item.title);
  return qt(item.show.starts_with('/') ? file_name_of(item.show) : item.show);
}

QPushButton* add_button(QBoxLayout& row, const QString& text, const std::function<void()>& slot) {
  auto* button = new QPushButton(text);
  button->setObjectName(QString(text).remove("…"));
  button->setAutoDefault(false);
  if (slot) QObject::connect(button, &QPushButton::clicked, button, slot);
  row.addWidget(button);
  return button;
}

}  // namespace

TalkEditor::TalkEditor(const QString& program, std::function<void(const QString&)> present,
                       QWidget* parent)
    : QDialog(parent), present_(std::move(present)), problem_(plain_label({}, "error")) {
  setAttribute(Qt::WA_DeleteOnClose);
  problem_->setObjectName("problem");
  auto* form = new QFormLayout;
  title_ = add_text(*form, "Title", "The first slide, if there is one",
                    [this]() -> std::string& { return talk_.title; });
  speaker_ = add_text(*form, "Speaker", "Under the title",
                      [this]() -> std::string& { return talk_.speaker; });
  minutes_->setRange(0, 24 * 60);
  minutes_->setSpecialValueText("No limit");
  minutes_->setButtonSymbols(QSpinBox::NoButtons);
  minutes_->setObjectName("Minutes");
  connect(minutes_, &QSpinBox::valueChanged, this,
          [this](int minutes) { talk_.minutes = minutes; });
  form->addRow("Minutes", minutes_);
  auto* middle = new QHBoxLayout;
  middle->setSpacing(14);
  middle->addLayout(build_list(), 2);
  middle->addWidget(item_form_ = build_item_form(), 3);
  auto* column = new QVBoxLayout(this);
  column->setSpacing(12);
  column->addLayout(form);
  column->addLayout(middle, 1);
  column->addWidget(problem_);
  column->addLayout(build_buttons());
  resize(860, 560);
  list_scenes(program);
  show_talk(0);
}

QLineEdit* TalkEditor::add_text(QFormLayout& form, const char* name, const char* hint,
                                const std::function<std::string&()>& text) {
  auto* line = new QLineEdit;
  line->setObjectName(name);
  line->setPlaceholderText(hint);
  connect(line, &QLineEdit::textEdited, this, [this, text](const QString& typed) {
    text() = typed.toStdString();
    if (list_->currentItem() != nullptr) list_->currentItem()->setText(label_of(item()));
  });
  form.addRow(name, line);
  return line;
}

QLayout* TalkEditor::build_list() {
  set_names(list_, "slides", "Slides");
  list_->setDragDropMode(QAbstractItemView::InternalMove);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(list_, &QListWidget::currentRowChanged, this, &TalkEditor::show_item);
  connect(list_->model(), &QAbstractItemModel::rowsMoved, this,
          [this](const QModelIndex&, int from, int, const QModelIndex&, int gap) {
            const TalkItem moved = talk_.items.at(from);
            talk_.items.erase(talk_.items.begin() + from);
            talk_.items.insert(talk_.items.begin() + (gap > from ? gap - 1 : gap), moved);
            show_item();
          });
  add_command(additions_, "A title", "", [this] { add({.title = "A title"}); });
  add_command(additions_, "A session or a kernel…", "", [this] {
    choose_file("Add to the talk", "Sessions and kernels (*.warplight *.cu)", false,
                [this](const QString& path) { add({path.toStdString()}); });
  });
  additions_->addSeparator();
  auto* row = new QHBoxLayout;
  add_button(*row, "Add", nullptr)->setMenu(additions_);
  add_button(*row, "Up", [this] { move_item(-1); });
  add_button(*row, "Down", [this] { move_item(1); });
  add_button(*row, "Remove", [this] {
    if (list_->currentRow() < 0) return;
    talk_.items.erase(talk_.items.begin() + list_->currentRow());
    show_talk(list_->currentRow());
  });
  auto* column = new QVBoxLayout;
  column->addWidget(list_);
  column->addLayout(row);
  return column;
}

QWidget* TalkEditor::build_item_form() {
  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  form->setContentsMargins(0, 0, 0, 0);
  for (const auto& [name, hint, text] :
       {std::tuple{"Shows", "Nothing but its title", &TalkItem::show},
        {"Heading", "Its own", &TalkItem::title},
        {"Caption", "Its own", &TalkItem::caption},
        {"Input", "Your picture, video, camera:0, volume or matrix", &TalkItem::input}}) {
    item_fields_.emplace_back(
        add_text(*form, name, hint,
                 [this, member = text]() -> std::string& { return item().*member; }),
        text);
  }
  auto* row = new QHBoxLayout;
  add_button(*row, "Choose an input…", [this] {
    choose_file("Choose an input", "All files (*)", false, [this](const QString& path) {
      item().input = path.toStdString();
      show_item();
    });
  });
  row->addStretch();
  form->addRow("", row);
  notes_->setObjectName("Notes");
  notes_->setTabChangesFocus(true);
  notes_->setPlaceholderText("Only the speaker's screen shows these. N opens it during the talk.");
  connect(notes_, &QPlainTextEdit::textChanged, this,
          [this] { item().notes = notes_->toPlainText().toStdString(); });
  form->addRow("Notes", notes_);
  return page;
}

QLayout* TalkEditor::build_buttons() {
  auto* row = new QHBoxLayout;
  add_button(*row, "Open…", [this] {
    if (may_discard())
      choose_file("Open a talk", kTalkFilter, false,
                  [this](const QString& path) { open_file(path); });
  });
  add_button(*row, "Save", [this] { save(false, [] {}); });
  add_button(*row, "Save as…", [this] { save(true, [] {}); });
  row->addStretch();
  add_button(*row, "Close", [this] { reject(); });
  add_button(*row, "Save and present", [this] { save(false, [this] { present_(path_); }); });
  return row;
}

void TalkEditor::list_scenes(const QString& program) {
  auto* process = new QProcess(this);
  connect(process, &QProcess::finished, additions_, [process, this] {
    for (const auto& scene : QJsonDocument::fromJson(process->readAllStandardOutput()).array()) {
      QMenu* menu = additions_->addMenu(scene.toObject()["name"].toString());
      for (const auto& slide : scene.toObject()["slides"].toArray()) {
        add_command(
            menu, menu_text(slide.toObject()["title"].toString().toStdString()), "",
            [this, name = slide.toObject()["name"].toString()] { add({name.toStdString()}); });
      }
    }
  });
  process->start(program, {"present", "--list", "--json"});
}

void TalkEditor::choose_file(const QString& title, const QString& filter, bool saves,
                             const std::function<void(const QString&)>& chosen) {
  auto* dialog = new QFileDialog(this, title, QFileInfo(path_).path(), filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  saves ? dialog->setAcceptMode(QFileDialog::AcceptSave)
        : dialog->setFileMode(QFileDialog::ExistingFile);
  if (saves) dialog->setDefaultSuffix(qt(session::kTalkExtension));
  connect(dialog, &QFileDialog::fileSelected, this, chosen);
  dialog->open();
}

void TalkEditor::add(TalkItem item) {
  const int row = list_->currentRow() + 1;
  talk_.items.insert(talk_.items.begin() + row, std::move(item));
  show_talk(row);
}

void TalkEditor::move_item(int by) {
  const int row = list_->currentRow();
  if (row < 0 || row + by < 0 || row + by >= list_->count()) return;
  std::swap(talk_.items[row], talk_.items[row + by]);
  show_talk(row + by);
}

void TalkEditor::open_file(const QString& path) {
  try {
    saved_ = talk_ = session::load_talk(path.toStdString());
    path_ = path;
    show_talk(0);
  } catch (const Error& error) {
    show_text(*problem_, error.what());
  }
}

bool TalkEditor::save_file(const QString& path) {
  try {
    session::save_talk(path.toStdString(), talk_);
  } catch (const std::exception& error) {
    show_text(*problem_, error.what());
    return false;
  }
  saved_ = talk_;
  path_ = path;
  show_talk(list_->currentRow());
  return true;
}

void TalkEditor::save(bool asks, const std::function<void()>& then) {
  const auto write = [this, then](const QString& path) {
    if (save_file(path)) then();
  };
  asks || path_.isEmpty() ? choose_file("Save the talk", kTalkFilter, true, write) : write(path_);
}

bool TalkEditor::may_discard() {
  return talk_ == saved_ ||
         QMessageBox(QMessageBox::NoIcon, "Warplight", "This talk has changes that are not saved.",
                     QMessageBox::Discard | QMessageBox::Cancel, this)
                 .exec() == QMessageBox::Discard;
}

void TalkEditor::reject() {
  if (may_discard()) QDialog::reject();
}

void TalkEditor::show_talk(int row) {
  setWindowTitle(path_.isEmpty() ? "A new talk" : QFileInfo(path_).fileName());
  show_text(*problem_, {});
  title_->setText(qt(talk_.title));
  speaker_->setText(qt(talk_.speaker));
  minutes_->setValue(talk_.minutes);
  const QSignalBlocker quiet(list_);
  list_->clear();
  for (const TalkItem& one : talk_.items) list_->addItem(label_of(one));
  list_->setCurrentRow(std::min(row, list_->count() - 1));
  show_item();
}

void TalkEditor::show_item() {
  const bool has_item = list_->currentRow() >= 0;
  const TalkItem shown = has_item ? item() : TalkItem{};
  item_form_->setEnabled(has_item);
  for (const auto& [line, text] : item_fields_) line->setText(qt(shown.*text));
  const QSignalBlocker quiet(notes_);
  notes_->setPlainText(qt(shown.notes));
}

}  // namespace warplight::desktop
