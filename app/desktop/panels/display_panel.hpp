#pragma once

#include <QComboBox>

#include "app/desktop/panels/channel_list.hpp"

namespace warplight::desktop {

/// How the picture is shown: channel, exposure, contrast, scale and colour map.
class DisplayPanel : public QWidget {
  Q_OBJECT

 public:
  DisplayPanel();

  const render::DisplaySettings& look() const { return look_; }
  void set_look(const render::DisplaySettings& look);

  /// Names the channels after the picture's.
  void set_picture(render::PicturePointer picture);

 Q_SIGNALS:
  void changed();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void list_channels();

  render::PicturePointer picture_;
  ChannelList* channels_ = new ChannelList;
  render::DisplaySettings look_;
  QStringList channel_names_;
  QComboBox* channel_ = new QComboBox;
  NumberField* exposure_;
  QComboBox* contrast_ = new QComboBox;
  QComboBox* spacing_ = new QComboBox;
  QComboBox* colour_map_ = new QComboBox;
};

}  // namespace warplight::desktop
