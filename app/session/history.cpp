#include "app/session/history.hpp"

namespace warplight::session {

void History::apply(Document document, std::string title, const std::string& gesture) {
  constexpr std::size_t kMostEntries = 2000;
  if (document == entries_[position_].document) return;
  entries_.resize(position_ + 1);
  if (!gesture.empty() && gesture == gesture_) entries_.pop_back();
  // A drag that comes back to where it began leaves nothing to undo.
  const bool is_change = document != entries_.back().document;
  if (is_change) entries_.push_back({std::move(document), std::move(title)});
  if (entries_.size() > kMostEntries) entries_.erase(entries_.begin());
  position_ = entries_.size() - 1;
  gesture_ = is_change ? gesture : "";
}

void History::undo() {
  end_gesture();
  if (position_ > 0) --position_;
}

void History::redo() {
  end_gesture();
  if (position_ + 1 < entries_.size()) ++position_;
}

}  // namespace warplight::session
