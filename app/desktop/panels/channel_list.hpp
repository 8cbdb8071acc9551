#pragma once

#include <QCheckBox>
#include <QToolButton>

#include "app/desktop/widgets/number_field.hpp"
#include "render/data/shading.hpp"

namespace warplight::desktop {

/// The range of a picture's only channel; or of each in a composite, with its colour and a switch.
class ChannelList : public QWidget {
  Q_OBJECT

 public:
  ChannelList();

  /// `picture` may be null.
  void show_channels(const render::Picture* picture, const render::DisplaySettings& look);

 Q_SIGNALS:
  void chosen(int channel, const render::ChannelChoice& choice);

 private:
  struct Row {
    QCheckBox* name = new QCheckBox;
    QToolButton* colour = new QToolButton;
    NumberField* low = nullptr;
    NumberField* high = nullptr;
    render::Stain stain;
    render::ChannelChoice choice;
  };

  void build(const QStringList& names, const Parameter& limit);
  void set_range(int channel, render::Range range);

  QString built_for_;
  QWidget* content_ = nullptr;
  std::vector<Row> rows_;
};

/// For instance Red, Green, Blue and Alpha.
QStringList channel_names_of(const Value& value);

}  // namespace warplight::desktop
