#include "compute/io/stack/stack.hpp"

#include "compute/core/memory/host_memory.hpp"

namespace warplight::io {
namespace {

/// As --axes names it. That has a letter for each axis of the pages, or for each longer than 1.
PageOrder asked_order(PageOrder order, std::string_view asked) {
  if (asked.empty() || order.naming == PageOrder::Naming::settled) return order;
  const std::size_t plane = asked.find("YX");
  std::string letters(asked.substr(0, plane));
  if (letters.size() != order.axes.size())
    std::erase_if(order.axes, [](const PageOrder::Axis& axis) { return axis.length == 1; });
  if (order.axes.empty()) return order;
  if (letters.size() == order.axes.size() + 1) std::erase(letters, 'C');
  if (plane == std::string_view::npos ||
      asked.find_first_of("TZ", plane) != std::string_view::npos ||
      letters.size() != order.axes.size()) {
    std::string sizes;
    std::string own;
    for (const PageOrder::Axis& axis : order.axes) {
      sizes += fmt::format("{}{}", sizes.empty() ? "" : "×", axis.length);
      own += kAxisLetters[static_cast<int>(axis.dimension)];
    }
    throw Error("--axes {} does not fit {} pages; give as many letters as {}YX has, ending in YX",
                asked, sizes, own);
  }
  for (std::size_t i = 0; i < letters.size(); ++i)
    order.axes[i].dimension = static_cast<Dimension>(kAxisLetters.find(letters[i]));
  order.naming = PageOrder::Naming::settled;
  return order;
}

/// A spacing along Z says that the pages of unnamed axes are planes.
PageOrder with_depth(PageOrder order) {
  if (order.naming != PageOrder::Naming::guessed || order.length(Dimension::z) > 1) return order;
  std::erase_if(order.axes,
                [](const PageOrder::Axis& axis) { return axis.dimension == Dimension::z; });
  for (PageOrder::Axis& axis : order.axes) {
    if (axis.dimension == Dimension::t) axis.dimension = Dimension::z;
  }
  return order;
}

void require_page(int page, int pages) {
  if (page >= 1 && page <= pages) return;
  throw Error("there is no page {}: the file has {} page{}, counted from 1", page, pages,
              pages == 1 ? "" : "s");
}

Value read_whole(const Stack& stack, const PageOrder& order, Input& input) {
  const bool is_one = order.count() == 1;
  if (is_one && stack.read && (!stack.grid || fits_in_host_memory(stack.page_bytes)))
    return stack.read(order.page_at(0, 0, 0) + 1);
  if (stack.clip) return stack.clip;
  Value value = assemble(stack.grid(order), order, input);
  if (!is_one && order.naming == PageOrder::Naming::guessed) {
    input.note(fmt::format(
        "the file does not name its axes, so they are taken as {}; --axes says otherwise{}",
        value.shape().axes(), value.shape().axes() == "TYX" ? ", such as ZYX for a volume" : ""));
  }
  return value;
}

Value read_asked(Stack stack, Input& input) {
  const ReadOptions& options = input.options();
  if (options.stack.level >= stack.levels) {
    throw Error("there is no level {}: the file has {}, counted from 0", options.stack.level,
                stack.levels);
  }
  const bool is_projected = options.last_page != 0;
  const bool takes_all = is_projected ? options.last_page == kAllPages : !options.page;
  if (!stack.fault.empty()) {
    if (takes_all) throw Error("{}", stack.fault);
    input.note(stack.fault);
  }
  PageOrder order = asked_order(stack.order, options.stack.axes);
  if (options.stack.spacing.size() == 3) order = with_depth(std::move(order));
  if (takes_all && !is_projected) return read_whole(stack, order, input);

  if (!stack.read) {
    stack.read = [&input, grid = stack.grid({})](int page) {
      return assemble(grid, {.pages = {page - 1}}, input);
    };
  }
  const int first = options.page.value_or(1);
  const int last = !is_projected ? first : takes_all ? stack.pages : options.last_page;
  require_page(first, stack.pages);
  require_page(last, stack.pages);
  if (last < first) throw UsageError("pages {}-{} run backwards; swap the two", first, last);
  if (is_projected && stack.pages > 1) return project(stack, order, first, last, input);
  if (stack.pages > 1)
    input.note(fmt::format("read page {} of {}; --page chooses others", first, stack.pages));
  if (const int channels = order.length(Dimension::c); channels > 1)
    input.note(fmt::format("the pages take turns among {} channels", channels));
  return stack.read(first);
}

}  // namespace

PageOrder PageOrder::of(std::string_view letters, std::span<const std::int64_t> lengths,
                        Naming naming) {
  PageOrder order{.naming = naming};
  double pages = 1;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    pages *= static_cast<double>(lengths[i]);
    if (pages < 1) throw Error("it holds no data: its {} axis is empty", letters[i]);
    if (pages > INT32_MAX) throw overstated_error();
    order.axes.push_back(
        {static_cast<Dimension>(kAxisLetters.find(letters[i])), static_cast<int>(lengths[i])});
  }
  return order;
}

int PageOrder::length(Dimension dimension) const {
  const auto found = std::ranges::find(axes, dimension, &Axis::dimension);
  return found == axes.end() ? 1 : found->length;
}

int PageOrder::page_at(int time, int plane, int channel) const {
  int place = 0;
  for (const auto& [dimension, length] : axes) {
    place = place * length + (dimension == Dimension::t   ? time
                              : dimension == Dimension::z ? plane
                                                          : channel);
  }
  return pages.empty() ? place : pages[place];
}

Value read_stack(const Stack& stack, Input& input) {
  Value value = read_asked(stack, input);
  const std::string& asked = input.options().stack.axes;
  if (!asked.empty() && value.shape().axes().find_first_not_of(asked) != std::string::npos) {
    throw Error("--axes {} does not fit a {}, whose axes are {}", asked, describe(value.shape()),
                value.shape().axes());
  }
  return value;
}

}  // namespace warplight::io
