#pragma once

#include <QWidget>

#include "render/data/tally.hpp"
#include "render/palette.hpp"

namespace warplight::desktop {

/// A small chart of evenly spaced values: a histogram, a profile or a solver's residual.
class Plot : public QWidget {
 public:
  struct Curve {
    std::vector<double> values;
    std::optional<int> channel;  ///< Picks its colour.
    std::string name;            ///< Written in that colour.
  };

  struct Content {
    std::vector<Curve> curves;
    render::Range across;
    std::string across_name;
    bool is_histogram = false;  ///< Filled, and with the square roots of the counts as heights.
    bool logarithmic = false;
  };

  Plot() { setFixedHeight(104); }

  /// Hides the chart if there is no curve.
  void set_content(Content content);
  const Content& content() const { return content_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Content content_;
};

}  // namespace warplight::desktop
