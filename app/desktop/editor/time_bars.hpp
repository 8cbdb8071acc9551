#pragma once

#include <QListWidget>
#include <functional>

namespace warplight::desktop {

/// Named times as a bar chart. Activating a row applies what it stands for.
class TimeBars : public QListWidget {
 public:
  struct Bar {
    std::string name;
    double ms = 0;  ///< 0 if it failed, and `remark` then says why.
    std::string remark;
    bool on_gpu = true;
    std::function<void()> apply;
  };

  explicit TimeBars(const char* placeholder);

  void set_bars(std::vector<Bar> bars);
  const std::vector<Bar>& bars() const { return bars_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  const char* placeholder_;
  std::vector<Bar> bars_;
};

}  // namespace warplight::desktop
