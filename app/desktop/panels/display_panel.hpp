#pragma once

#include <QComboBox>

#include "app/desktop/widgets/number_field.hpp"
#include "render/data/shading.hpp"

namespace warplight::desktop {

/// How the picture is shown: channel, exposure, contrast, scale and colour map.
class DisplayPanel : public QWidget {
  Q_OBJECT

 public:
  DisplayPanel();

  const render::DisplaySettings& look() const { return look_; }
  void set_look(const render::DisplaySettings& look);

  /// Names the channels after the picture's.
  void set_picture(const render::Picture* picture);

 Q_SIGNALS:
  void changed();

 private:
  render::DisplaySettings look_;
  QStringList channel_names_;
  QComboBox* channel_ = new QComboBox;
  NumberField* exposure_;
  QComboBox* contrast_ = new QComboBox;
  QComboBox* spacing_ = new QComboBox;
  QComboBox* colour_map_ = new QComboBox;
};

/// For instance Red, Green, Blue and Alpha.
QStringList channel_names_of(const Value& value);

}  // namespace warplight::desktop
