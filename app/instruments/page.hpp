#pragma once

#include <span>

#include "app/instruments/table.hpp"
#include "render/chart/chart.hpp"

namespace warplight::instruments {

/// An HTML page that needs no other file and runs no script. All that it is given stays text.
class Page {
 public:
  explicit Page(const std::string& title);

  void heading(const std::string& text);
  void paragraph(const std::string& text, bool is_quiet = false);
  void table(const Table& table);
  void chart(const render::Chart& chart, int height);
  void jpeg(std::span<const std::byte> file, const std::string& description);
  void code(std::string_view text);
  /// Code that is folded away under its title.
  void listing(const std::string& title, std::string_view text);

  std::string html() const;

 private:
  std::string html_;
};

}  // namespace warplight::instruments
