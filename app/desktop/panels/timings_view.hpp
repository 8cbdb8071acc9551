#pragma once

#include <QTreeView>

#include "app/desktop/panels/timings_model.hpp"

namespace warplight::desktop {

class TimingsView : public QTreeView {
 public:
  explicit TimingsView(TimingsModel& model);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace warplight::desktop
