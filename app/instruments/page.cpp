#include "app/instruments/page.hpp"

#include <fmt/format.h>

#include "compute/core/text/text.hpp"

namespace warplight::instruments {
namespace {

constexpr const char* kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1c222c; background: #fcfcfd; max-width: 1000px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em } .quiet { color: #5a6575 } img, svg { width: 100%; height: auto }
table { border-collapse: collapse; margin: 1em 0; font-size: 14px }
th, td { text-align: left; vertical-align: top; padding: .2em 1.2em .2em 0; border-bottom: 1px solid #e6eaf0; overflow-wrap: break-word; max-width: 36em }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
pre { background: #eceff3; padding: 1em; overflow-x: auto; font-size: 13px } summary { cursor: pointer; color: #1c6fc4 }
)";

std::string base64_of(std::span<const std::byte> bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - first, 3);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i)
      group |= std::to_integer<unsigned>(bytes[first + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? kDigits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

Page::Page(const std::string& title)
    : html_(fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head><body><h1>{0}</h1>
)",
                        html_text(title), kStyle)) {}

std::string Page::html() const { return html_ + "</body></html>\n"; }

void Page::heading(const std::string& text) {
  html_ += fmt::format("<h2>{}</h2>\n", html_text(text));
}

void Page::paragraph(const std::string& text, bool is_quiet) {
  html_ += fmt::format("<p{}>{}</p>\n", is_quiet ? R"( class="quiet")" : "", html_text(text));
}

void Page::table(const Table& table) {
  const auto row = [&](const std::vector<std::string>& cells, const char* tag) {
    html_ += "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      html_ += fmt::format("<{0}{1}>{2}</{0}>", tag,
                           table.alignment.at(i) == '>' ? R"( class="number")" : "",
                           html_text(cells[i]));
    }
    html_ += "</tr>\n";
  };
  html_ += "<table>";
  if (!table.headings.empty()) row(table.headings, "th");
  for (const std::vector<std::string>& cells : table.rows) row(cells, "td");
  html_ += "</table>\n";
}

void Page::chart(const render::Chart& chart, int height) {
  html_ += render::to_svg(chart, 1000, height, render::kLightPalette) + '\n';
}

void Page::jpeg(std::span<const std::byte> file, const std::string& description) {
  html_ += fmt::format(R"(<img alt="{}" src="data:image/jpeg;base64,{}">)", html_text(description),
                       base64_of(file)) +
           '\n';
}

void Page::code(std::string_view text) { html_ += fmt::format("<pre>{}</pre>\n", html_text(text)); }

void Page::listing(const std::string& title, std::string_view text) {
  html_ += fmt::format("<details><summary>{}</summary>", html_text(title));
  code(text);
  html_ += "</details>\n";
}

}  // namespace warplight::instruments
