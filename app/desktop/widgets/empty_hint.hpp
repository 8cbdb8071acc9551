#pragma once

#include <QAbstractItemView>
#include <QPainter>

#include "app/desktop/widgets/theme.hpp"

namespace warplight::desktop {

/// For a view's paintEvent: says what to do, in place of rows that it does not have yet.
inline void paint_hint_if_empty(QAbstractItemView& view, const QString& hint) {
  if (view.model()->rowCount() > 0) return;
  QPainter painter(view.viewport());
  painter.setPen(colour_of(theme().quiet));
  painter.drawText(view.viewport()->rect().adjusted(12, 0, -12, 0),
                   Qt::AlignCenter | Qt::TextWordWrap, hint);
}

}  // namespace warplight::desktop
