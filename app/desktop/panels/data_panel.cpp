#include "app/desktop/panels/data_panel.hpp"

#include <fmt/core.h>

#include "app/desktop/widgets/description.hpp"
#include "app/desktop/widgets/text.hpp"

namespace warplight::desktop {

using session::Source;

DataPanel::DataPanel(Workspace& workspace)
    : workspace_(workspace), about_(plain_label({}, "quiet")) {
  setAttribute(Qt::WA_StyledBackground);
  set_names(list_, "files", "Open files");
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setIconSize({32, 22});
  set_names(page_, "page", "Page");
  page_->setPageStep(1);
  set_names(projection_, "projection", "Projection");
  projection_->addItems({"Whole stack", "One page", "Maximum projection", "Mean projection"});
  set_names(variable_, "variable", "Variable");
  variable_->setPlaceholderText("Choose a variable");
  variable_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

  auto* pages = new QGridLayout(stack_);
  pages->setContentsMargins(0, 0, 0, 0);
  pages->addWidget(page_, 0, 0);
  pages->addWidget(page_label_, 0, 1);
  pages->addWidget(projection_, 1, 0, 1, 2);
  details_->setContentsMargins(10, 0, 10, 8);
  for (QWidget* widget : std::initializer_list<QWidget*>{about_, stack_, variable_})
    details_->addWidget(widget);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(list_, 1);
  column->addLayout(details_);

  connect(&workspace, &Workspace::document_changed, this, &DataPanel::list_sources);
  connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0)
      workspace_.edit("Show another file",
                      [&](session::Document& document) { document.current = row; });
  });
  connect(page_, &QSlider::valueChanged, this, [this](int page) {
    edit_source(
        "Turn the page",
        [&](Source& source) {
          source.pages = session::Pages{page, page};
        },
        "page");
  });
  connect(page_, &QSlider::sliderReleased, &workspace, &Workspace::end_gesture);
  connect(projection_, &QComboBox::activated, this, [this](int index) {
    edit_source("Change what is read", [&](Source& source) {
      source.projection = static_cast<session::Projection>(std::max(index - 1, 0));
      source.pages = index == 1 ? std::optional(session::Pages{}) : std::nullopt;
    });
  });
  connect(variable_, &QComboBox::textActivated, this, [this](const QString& name) {
    edit_source("Change variable", [&](Source& source) { source.variable = name.toStdString(); });
  });
  list_sources();
  set_frame({});
}

void DataPanel::edit_source(const std::string& title, const std::function<void(Source&)>& change,
                            const std::string& gesture) {
  if (workspace_.document().current_source() == nullptr) return;
  workspace_.edit(
      title, [&](session::Document& document) { change(document.sources[document.current]); },
      gesture);
}

void DataPanel::list_sources() {
  const session::Document& document = workspace_.document();
  const QSignalBlocker quiet(list_);
  if (!std::ranges::equal(listed_, document.sources, {}, {}, &Source::path)) {
    listed_.clear();
    list_->clear();
    // It keeps the names in line, as a file gets its thumbnail only once it has been shown.
    QPixmap blank(list_->iconSize());
    blank.fill(Qt::transparent);
    for (const Source& source : document.sources) {
      listed_.push_back(source.path);
      (new QListWidgetItem(blank, qt(file_name_of(source.path)), list_))
          ->setToolTip(tooltip_text(source.path));
    }
  }
  constexpr int kRowsInView = 4;
  list_->setMinimumHeight(2 + std::max(list_->sizeHintForRow(0), 32) *
                                  std::clamp(list_->count(), 1, kRowsInView));
  list_->setCurrentRow(document.current);
  list_->setVisible(!document.sources.empty());
}

void DataPanel::set_thumbnail(const QImage& thumbnail) {
  if (QListWidgetItem* item = list_->currentItem()) item->setIcon(QPixmap::fromImage(thumbnail));
}

// A dock does not ask how high wrapped text has to be.
void DataPanel::fit_description() {
  const QMargins margins = details_->contentsMargins();
  about_->setMinimumHeight(0);
  about_->setMinimumHeight(
      std::max(about_->heightForWidth(width() - margins.left() - margins.right()), 0));
}

void DataPanel::set_frame(const Frame& frame) {
  const io::Loaded& input = frame.input;
  const Source* source = workspace_.document().current_source();
  show_text(*about_, input.value         ? describe_value(input.value)
                     : source != nullptr ? ""
                                         : "Open a file with Ctrl+O, or drop one here.");
  fit_description();
  stack_->setVisible(source != nullptr && input.pages > 1 && !frame.clip_frame);
  variable_->setVisible(source != nullptr && input.variables.size() > 1);
  if (source == nullptr) return;

  const QSignalBlocker quiet(page_);
  const bool is_projected = source->projection != session::Projection::none;
  const bool single = !is_projected && source->pages && source->pages->first == source->pages->last;
  page_->setRange(1, input.pages);
  page_->setValue(source->pages ? source->pages->first : 1);
  page_->setVisible(single);
  show_text(*page_label_, single ? fmt::format("Page {} of {}", page_->value(), input.pages) : "");
  projection_->setCurrentIndex(static_cast<int>(source->projection) +
                               (is_projected || single ? 1 : 0));
  if (input.variables.size() < 2) return;
  variable_->clear();
  for (const std::string& name : input.variables) variable_->addItem(qt(name));
  variable_->setCurrentIndex(variable_->findText(qt(source->variable)));
}

}  // namespace warplight::desktop
