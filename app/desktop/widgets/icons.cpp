#include "app/desktop/widgets/icons.hpp"

#include <QIconEngine>
#include <QPainter>

#include "app/desktop/widgets/theme.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

/// Lines through points of a 16×16 grid. A point is two hexadecimal digits, x and then y.
constexpr std::pair<std::string_view, const char*> kDrawings[] = {
    {"GPU", "14e4eb1b14 111e 4b4d9d9b 4676794946 96c6c99996"},
    {"CPU", "33c3cc3c33 6696996966 6163 9193 6c6e 9c9e 1636 1939 c6e6 c9e9"},
    {"Race", "3e31 32d2a5d838"},
    {"Single", "12e2ed1d12 1b5689b7ea"},
    {"Wipe", "12e2ed1d12 808f 563859 a6c8a9"},
    {"Side by side", "13636c1c13 93e3ec9c93"},
    {"Difference", "11a1aa1a11 55e5ee5e55"},
    {"Pan", "818f 18f8 6381a3 6d8fad 36183a d6f8da"},
    {"Region", "151252 a2e2e5 eaedad 5d1d1a"},
    {"Line", "2dd2 1b4e b1e4"},
    {"Texels", "22e2ee2e22 626e a2ae 26e6 2aea"},
    {"Draw", "1e2ab1e45d1e 93c6"},
    {"Table", "12e2ed1d12 16e6 1aea 626d"},
    {"Sparse", "2131 4454 7787 aaba dded b2c2 3b4b"},
};

class LineIcon final : public QIconEngine {
 public:
  explicit LineIcon(const char* lines) : lines_(lines) {}

  QIconEngine* clone() const override { return new LineIcon(lines_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    const double side = std::min(area.width(), area.height());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(QRectF(area).center());
    painter->scale(side / 17, side / 17);
    painter->setPen(QPen(colour_of(mode == QIcon::Disabled ? theme().quiet : theme().text), 1.3,
                         Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    for (const std::string& line : words_in(lines_)) {
      QPolygonF points;
      for (const char point : QByteArray::fromHex(line.c_str()))
        points << QPointF((point >> 4 & 15) - 7.5, (point & 15) - 7.5);
      painter->drawPolyline(points);
    }
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap pixels(size);
    pixels.fill(Qt::transparent);
    QPainter painter(&pixels);
    paint(&painter, pixels.rect(), mode, state);
    return pixels;
  }

 private:
  const char* lines_;
};

}  // namespace

QIcon icon_named(std::string_view name) {
  for (const auto& [known, lines] : kDrawings) {
    if (known == name) return QIcon(new LineIcon(lines));
  }
  return {};
}

}  // namespace warplight::desktop
