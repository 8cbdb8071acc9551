#include "app/presenter/slide.hpp"

namespace warplight::presenter {

std::vector<Pane> columns_of(const std::vector<std::string>& titles) {
  const double width = 1.0 / static_cast<double>(titles.size());
  std::vector<Pane> panes;
  for (const std::string& title : titles) {
    const double left = width * static_cast<double>(panes.size());
    panes.push_back({title, {left, 0, left + width, 1}});
  }
  return panes;
}

std::vector<Pane> split_at(double share, std::string left, std::string right) {
  return {{std::move(left), {0, 0, share, 1}}, {std::move(right), {share, 0, 1, 1}}};
}

}  // namespace warplight::presenter
