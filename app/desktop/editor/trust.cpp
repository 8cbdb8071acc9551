#include "app/desktop/editor/trust.hpp"

#include <QCryptographicHash>
#include <QSettings>

#include "app/session/code.hpp"

namespace warplight::desktop {
namespace {

constexpr const char* kKey = "trusted_code";

/// The followed file counts too, since trust passes on to whatever it later holds.
QString hash_of(const Step& step) {
  const std::string text =
      step.operation + '\0' + session::followed_file(step) + '\0' + session::code_of(step);
  return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256)
      .toHex();
}

}  // namespace

void remember_trusted_code(const session::Document& document) {
  constexpr int kMost = 1000;
  for (const Step& step : document.steps) {
    if (!step.is_trusted || !session::holds_code(step)) continue;
    QStringList hashes = QSettings().value(kKey).toStringList();
    if (hashes.contains(hash_of(step))) continue;
    hashes.prepend(hash_of(step));
    QSettings().setValue(kKey, hashes.mid(0, kMost));
  }
}

session::Document with_remembered_trust(session::Document document) {
  for (Step& step : document.steps) {
    step.is_trusted =
        step.is_trusted || QSettings().value(kKey).toStringList().contains(hash_of(step));
  }
  return document;
}

}  // namespace warplight::desktop
