#pragma once

#include "render/data/picture.hpp"
#include "render/palette.hpp"
#include "render/plot/dots.hpp"

namespace warplight::render {

/// The columns that the user has put on a table's plot, by name. One that is empty, or that the
/// table lacks, is chosen automatically.
struct PlotChoice {
  std::string x;
  std::string y;
  std::string colour;

  bool operator==(const PlotChoice&) const = default;
};

/// A table or a graph made ready to draw. Its memory is where its Picture's is.
struct Plot {
  enum class Form : std::uint8_t { scatter, bars, network };

  struct Axis {
    std::string name;
    Range range;                     ///< What the unit square spans.
    std::vector<std::string> words;  ///< For text, if there are few enough to show.
    enum class Unit : std::uint8_t { real, whole, date, instant, clock } unit = Unit::real;
    /// The numbers count from here, where they differ only in their last digits.
    double origin = 0;
  };
  struct Key {
    struct Class {
      std::string name;
      int shade;
    };

    std::string name;  ///< Empty if all dots are alike.
    bool shows_classes = false;
    std::vector<Class> classes;  ///< Empty if there are more than colours.
    Range range;
    bool logarithmic = false;
    Axis::Unit unit = Axis::Unit::real;
  };
  struct Bar {
    std::string name;
    double length;
  };
  struct Label {
    std::string text;
    Dot at;
  };

  Form form = Form::scatter;
  Axis x;
  Axis y;
  Key key;
  std::string subject;  ///< What the Picture's own value and summary are.
  std::string remark;

  Memory dots;
  int count = 0;
  Memory regions;
  std::optional<ConstStorage> graph;
  int edge_stride = 1;
  std::vector<Label> labels;
  std::vector<Bar> bars;

  Colour colour_of(int shade) const;
};

/// Whether a choice names any of a table's columns.
bool applies_to(const PlotChoice& choice, const Value& table);

/// A picture of a table that has rows. It works as prepare_picture does.
PicturePointer prepare_table_picture(const Value& table, const PlotChoice& choice, Device* device);

/// A picture of a graph's nodes at the `positions` that `layout` gives, coloured by `values`, which
/// are a result for each node or are empty.
PicturePointer prepare_network_picture(const Value& positions, const Value& values, Device* device);

/// Fills a canvas as rasterise does.
void rasterise_plot(const Picture& picture, const Projection& projection, const Window& window,
                    const Canvas& canvas, Device* device);

}  // namespace warplight::render
