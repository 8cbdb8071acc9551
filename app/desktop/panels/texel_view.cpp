#include "app/desktop/panels/texel_view.hpp"

#include <QPainter>
#include <QVBoxLayout>

#include "app/desktop/panels/display_panel.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/sampling/inspection.hpp"

namespace warplight::desktop {

/// Each texel as a square of its own colour with its weight, and a ring where the sample falls.
class TexelView::Diagram : public QWidget {
 public:
  void set_inspection(ops::Inspection inspection, const Shape& source) {
    inspection_ = std::move(inspection);
    source_ = source;
    bounds_ = {};
    for (const ops::Tap& tap : inspection_.taps) bounds_ |= QRect(tap.x, tap.y, 1, 1);
    setFixedHeight(bounds_.height() > 2 ? 200 : 112);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    if (bounds_.isEmpty()) return;
    QPainter painter(this);
    QFont small = font();
    small.setPixelSize(11);
    painter.setFont(small);
    const double side =
        std::min(1.0 * width() / bounds_.width(), 1.0 * height() / bounds_.height());
    const QPointF origin =
        QPointF((width() - side * bounds_.width()) / 2, 0) - QPointF(bounds_.topLeft()) * side;
    for (const ops::Tap& tap : inspection_.taps) {
      const QRectF cell(origin + QPointF(tap.x, tap.y) * side, QSizeF(side, side));
      const QColor fill = fill_of(tap);
      painter.fillRect(side > 8 ? cell.adjusted(1, 1, -1, -1) : cell, fill);
      painter.setPen(qGray(fill.rgb()) > 135 ? Qt::black : Qt::white);
      // A dashed edge marks a texel that the border supplied.
      if (tap.source_x != tap.x || tap.source_y != tap.y) {
        painter.setPen(QPen(painter.pen().color(), 1, Qt::DashLine));
        painter.drawRect(cell.adjusted(2, 2, -3, -3));
      }
      if (side >= 30)
        painter.drawText(cell, Qt::AlignCenter,
                         qt(fmt::format("{:.{}f}", tap.weight, side >= 44 ? 3 : 2)));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::black);
    painter.setBrush(colour_of(render::kDarkPalette.transfer));
    painter.drawEllipse(origin + QPointF(inspection_.x, inspection_.y) * side, 4, 4);
  }

 private:
  QColor fill_of(const ops::Tap& tap) const {
    double white = full_scale(source_.dtype);
    if (source_.dtype != DType::u8) {
      white = 1e-30;
      for (const ops::Tap& other : inspection_.taps)
        white = std::max({white, other.value[0], other.value[1], other.value[2]});
    }
    const auto part = [&](int c) {
      return to_pixel<std::uint8_t>(
          static_cast<float>(255 * tap.value[source_.channels >= 3 ? c : 0] / white));
    };
    return {part(0), part(1), part(2)};
  }

  ops::Inspection inspection_;
  Shape source_;
  QRect bounds_;
};

TexelView::TexelView()
    : heading_(plain_label({}, "section")),
      explanation_(plain_label({}, "quiet")),
      diagram_(new Diagram) {
  values_->setObjectName("texels");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 10);
  for (QWidget* widget : std::initializer_list<QWidget*>{heading_, explanation_, diagram_, values_})
    column->addWidget(widget);
}

void TexelView::inspect(const Frame& frame, const std::optional<render::Point>& probe,
                        Device* device) {
  setVisible(probe && frame.main.picture);
  if (isHidden()) return;
  const auto x = static_cast<int>(probe->x);
  const auto y = static_cast<int>(probe->y);
  show_text(*heading_, fmt::format("Texels behind pixel {}, {}", x, y));
  try {
    const auto bound = frame.bindings.find(frame.shown_step_id);
    const Shape& shape = frame.main.picture->shape();
    if (bound == frame.bindings.end() || !frame.shown_step_input ||
        !ops::is_inspectable(*bound->second.operation)) {
      throw Error(
          "Show a sampling step, such as rotate or resize, to see the texels that make each "
          "pixel.");
    }
    if (x >= shape.cols || y >= shape.rows) throw Error("Click a pixel of the picture.");
    const engine::Binding& binding = bound->second;
    const ops::Inspection found =
        ops::inspect(*binding.operation, binding.request, frame.shown_step_input, x, y, device);

    StatisticsTable::Rows rows = {found.hardware ? QStringList{"", "exact", "texture unit", "error"}
                                                 : QStringList{"", "exact"}};
    const QStringList names = channel_names_of(frame.shown_step_input);
    for (int c = 0; c < names.size(); ++c) {
      QStringList& row =
          rows.emplace_back(QStringList{names[c], qt(fmt::format("{:.6g}", found.exact[c]))});
      if (!found.hardware) continue;
      row << qt(fmt::format("{:.6g}", (*found.hardware)[c]))
          << qt(fmt::format("{:+.2g}", (*found.hardware)[c] - found.exact[c]));
    }
    show_text(
        *explanation_,
        fmt::format("Sampled at {:.3f}, {:.3f} with {} {} weight{}.{}", found.x, found.y,
                    found.taps.size(), found.filter, found.taps.size() == 1 ? "" : "s",
                    device == nullptr ? " With no GPU, there is no texture unit to compare." : ""));
    diagram_->set_inspection(found, frame.shown_step_input.shape());
    diagram_->show();
    values_->set_rows(std::move(rows));
  } catch (const Error& error) {
    show_text(*explanation_, error.what());
    diagram_->hide();
    values_->set_rows({});
  }
}

}  // namespace warplight::desktop
