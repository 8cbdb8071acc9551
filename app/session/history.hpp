#pragma once

#include "app/session/document.hpp"

namespace warplight::session {

/// A document with its undo and redo.
class History {
 public:
  explicit History(Document document = {}) : entries_{{std::move(document), {}}} {}

  const Document& document() const { return entries_[position_].document; }

  /// Records an edit, unless nothing changed. Edits with the same `gesture`, such as the steps of
  /// one drag, count as one until end_gesture().
  void apply(Document document, std::string title, const std::string& gesture = {});
  void end_gesture() { gesture_.clear(); }

  /// What undo or redo would change; empty if there is nothing.
  std::string undo_title() const { return position_ > 0 ? entries_[position_].title : ""; }
  std::string redo_title() const {
    return position_ + 1 < entries_.size() ? entries_[position_ + 1].title : "";
  }
  void undo();
  void redo();

 private:
  struct Entry {
    Document document;
    std::string title;  // Of the edit that led here.
  };

  std::vector<Entry> entries_;
  std::size_t position_ = 0;
  std::string gesture_;
};

}  // namespace warplight::session
