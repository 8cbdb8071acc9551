#include "app/desktop/panels/channel_list.hpp"

#include <QColorDialog>
#include <QGridLayout>

#include <fmt/format.h>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "compute/core/facts/look.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

/// The sliders reach round numbers past the data, so that they seldom have to change.
Parameter limit_for(const render::Picture& picture) {
  const render::Range& extent = (picture.of_stack ? *picture.of_stack : picture.summary).extent;
  const auto round_up = [](double size) {
    return size > 0 ? std::exp2(std::ceil(std::log2(std::clamp(size, 1e-30, 1e37)))) : 0;
  };
  const double most = picture.shape().dtype == DType::u8 ? 255
                      : extent.high > 0                  ? round_up(extent.high)
                                                         : 1;
  return real("limit", 0).range(-1e38, 1e38).slider(-round_up(-extent.low), most);
}

}  // namespace

QStringList channel_names_of(const Value& value) {
  const int channels = value.shape().channels;
  const bool has_alpha = value.facts().alpha != Alpha::none;
  if (const Names& names = value.facts().channel_names; names && channels > 1) {
    QStringList list;
    for (const std::string& name : *names) list.append(qt(name));
    return list;
  }
  if (channels == 1) return {is_complex(value.shape().dtype) ? "Magnitude" : "Value"};
  if (channels == 2 && has_alpha) return {"Grey", "Alpha"};
  if (const auto& look = value.facts().look;
      channels == 2 || channels > 4 || (look && !look->channel_colours.empty())) {
    QStringList list;
    for (int c = 0; c < channels; ++c) list.append(QString("Channel %1").arg(c));
    return list;
  }
  return QStringList{"Red", "Green", "Blue", has_alpha ? "Alpha" : "Fourth"}.first(channels);
}

ChannelList::ChannelList() { (new QVBoxLayout(this))->setContentsMargins(0, 0, 0, 0); }

void ChannelList::build(const QStringList& names, const Parameter& limit) {
  delete std::exchange(content_, new QWidget);
  layout()->addWidget(content_);
  auto* grid = new QGridLayout(content_);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setVerticalSpacing(3);
  grid->setColumnStretch(1, 1);
  rows_.clear();
  const auto field_for = [&](const char* name) {
    Parameter named = limit;
    named.name = name;
    return new NumberField(named);
  };
  for (int c = 0; c < names.size(); ++c) {
    Row& row = rows_.emplace_back(Row{.low = field_for("low"), .high = field_for("high")});
    const QString id = QString("channel %1 ").arg(c);
    row.name->setText(menu_text(names[c].toStdString()));
    set_names(row.name, id + "shown", "Show " + names[c]);
    set_names(row.colour, id + "colour", "The colour of " + names[c]);
    set_names(row.low, id + "low", "Black in " + names[c]);
    set_names(row.high, id + "high", "White in " + names[c]);
    grid->addWidget(row.colour, 3 * c, 0);
    grid->addWidget(row.name, 3 * c, 1);
    row.colour->setVisible(names.size() > 1);
    row.name->setVisible(names.size() > 1);
    grid->addWidget(plain_label("Low", "quiet"), 3 * c + 1, 0);
    grid->addWidget(row.low, 3 * c + 1, 1);
    grid->addWidget(plain_label("High", "quiet"), 3 * c + 2, 0);
    grid->addWidget(row.high, 3 * c + 2, 1);
    connect(row.name, &QCheckBox::clicked, this, [this, c](bool is_shown) {
      rows_[c].choice.is_shown = is_shown;
      Q_EMIT chosen(c, rows_[c].choice);
    });
    connect(row.colour, &QToolButton::clicked, this, [this, c] {
      auto* dialog = new QColorDialog(colour_of(rows_[c].stain.colour), content_);
      dialog->setAttribute(Qt::WA_DeleteOnClose);
      connect(dialog, &QColorDialog::colorSelected, this, [this, c](const QColor& colour) {
        rows_[c].choice.colour = colour.rgb() & 0xFFFFFF;
        Q_EMIT chosen(c, rows_[c].choice);
      });
      dialog->open();
    });
    connect(row.low, &NumberField::changed, this, [this, c](const std::string& text) {
      set_range(c, {parse_number(text).value_or(0), rows_[c].stain.range.high});
    });
    connect(row.high, &NumberField::changed, this, [this, c](const std::string& text) {
      set_range(c, {rows_[c].stain.range.low, parse_number(text).value_or(1)});
    });
  }
}

void ChannelList::set_range(int channel, render::Range range) {
  if (range.low >= range.high) return;
  rows_[channel].choice.range = range;
  Q_EMIT chosen(channel, rows_[channel].choice);
}

void ChannelList::show_channels(const render::Picture* picture,
                                const render::DisplaySettings& look) {
  const bool has_rows = picture != nullptr && !picture->plot &&
                        !picture->value.facts().is_labels() &&
                        (render::is_composite(*picture) ||
                         (picture->summary.colours == 1 &&
                          (picture->shape().kind == Kind::image || picture->of_stack)));
  setVisible(has_rows);
  if (!has_rows) return;
  std::vector<render::Stain> stains = render::stains_of(*picture, look);
  stains.resize(std::min<std::size_t>(stains.size(), render::ChannelChoice::kMostChannels));
  const QStringList names = channel_names_of(picture->value).first(std::ssize(stains));
  const Parameter limit = limit_for(*picture);
  const QString wanted =
      names.join('\n') + QString(" %1 %2").arg(limit.usual.least).arg(limit.usual.most);
  if (std::exchange(built_for_, wanted) != wanted) build(names, limit);
  for (const render::Stain& stain : stains) {
    Row& row = rows_[stain.channel];
    row.stain = stain;
    row.choice = look.channels.contains(stain.channel) ? look.channels.at(stain.channel)
                                                       : render::ChannelChoice{};
    row.name->setChecked(stain.is_shown);
    QPixmap swatch(14, 14);
    swatch.fill(colour_of(stain.colour));
    row.colour->setIcon(swatch);
    row.low->set_text(fmt::format("{:.5g}", stain.range.low));
    row.high->set_text(fmt::format("{:.5g}", stain.range.high));
  }
}

}  // namespace warplight::desktop
