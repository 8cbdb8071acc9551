#include "app/desktop/panels/display_panel.hpp"

#include <QFormLayout>
#include <QPushButton>

#include <fmt/core.h>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {

DisplayPanel::DisplayPanel()
    : exposure_(new NumberField(real("exposure", 0).range(-40, 40).slider(-8, 8))) {
  contrast_->addItems({"Automatic", "The type's range", "Least to most", "Clip 0.5% each end"});
  spacing_->addItems({"Automatic", "Linear", "Logarithmic"});
  colour_map_->addItems({"Automatic", "Grey", "Viridis", "Inferno", "Diverging"});
  auto* reset = new QPushButton("Reset");
  auto* form = new QFormLayout(this);
  form->setContentsMargins(12, 10, 12, 10);
  const auto add = [&](const QString& name, QWidget* field) {
    field->setObjectName(name);
    form->addRow(name, field);
  };
  form->addRow(channels_);
  add("Channel", channel_);
  add("Exposure", exposure_);
  add("Contrast", contrast_);
  add("Scale", spacing_);
  add("Colour map", colour_map_);
  form->addRow("", reset);
  form->addRow(
      plain_label("These change only what you see. Exports hold the data itself.", "quiet"));

  const auto take_choices = [this] {
    set_look({channel_->currentIndex() - 1, look_.exposure,
              static_cast<render::Contrast>(contrast_->currentIndex()),
              static_cast<render::Spacing>(spacing_->currentIndex()),
              static_cast<render::ColourMap>(colour_map_->currentIndex()), look_.channels});
  };
  // A way to find the contrast takes the place of any that was set by hand.
  connect(contrast_, &QComboBox::activated, this, [this] {
    for (auto& [channel, choice] : look_.channels) choice.range.reset();
  });
  connect(channels_, &ChannelList::chosen, this,
          [this](int channel, const render::ChannelChoice& choice) {
            look_.channels[channel] = choice;
            list_channels();
            Q_EMIT changed();
          });
  for (QComboBox* combo : {channel_, contrast_, spacing_, colour_map_})
    connect(combo, &QComboBox::activated, this, take_choices);
  connect(exposure_, &NumberField::changed, this, [this](const std::string& text) {
    look_.exposure = parse_number(text).value_or(0);
    Q_EMIT changed();
  });
  connect(reset, &QPushButton::clicked, this, [this] { set_look({}); });
  set_picture(nullptr);
  set_look({});
}

void DisplayPanel::set_look(const render::DisplaySettings& look) {
  look_ = look;
  channel_->setCurrentIndex(look.channel + 1 < channel_->count() ? look.channel + 1 : 0);
  exposure_->set_text(fmt::format("{:g}", look.exposure));
  contrast_->setCurrentIndex(static_cast<int>(look.contrast));
  spacing_->setCurrentIndex(static_cast<int>(look.spacing));
  colour_map_->setCurrentIndex(static_cast<int>(look.colour_map));
  list_channels();
  Q_EMIT changed();
}

void DisplayPanel::showEvent(QShowEvent* /*event*/) { list_channels(); }

void DisplayPanel::list_channels() {
  if (isVisible()) channels_->show_channels(picture_.get(), look_);
}

void DisplayPanel::set_picture(render::PicturePointer picture) {
  picture_ = std::move(picture);
  list_channels();
  QStringList names = {"All"};
  if (picture_ && picture_->shape().channels > 1) names += channel_names_of(picture_->value);
  if (std::exchange(channel_names_, names) == names) return;
  channel_->clear();
  channel_->addItems(names);
  channel_->setEnabled(names.size() > 1);
  channel_->setCurrentIndex(look_.channel + 1 < names.size() ? look_.channel + 1 : 0);
}

}  // namespace warplight::desktop
