#pragma once

// What a learner has learnt: numbers and names only, so a saved model can run no code.

#include "compute/core/facts/column.hpp"
#include "compute/core/facts/placement.hpp"
#include "compute/core/value/dtype.hpp"

namespace warplight {

/// The images that a model of pixels has learnt from, and the features that it reads of them.
struct FeatureBank {
  static constexpr double kSmallestScale = 0.5;
  static constexpr int kMostScales = 8;
  static constexpr int kMostFeatures = 4000;

  int channels = 1;  ///< Without alpha.
  DType dtype = DType::u8;
  bool is_in_3d = false;
  int scales = 1;  ///< Each has twice the σ of the one before.
  std::vector<std::string> channel_names;
  double pixel_width = 0;  ///< In `unit`, or 0 if that is not known.
  std::string unit;

  /// Smoothing, the gradient, the Laplacian, and the eigenvalues of two tensors.
  int at_each_scale() const { return is_in_3d ? 9 : 7; }
  int features() const { return channels * scales * at_each_scale(); }
};

struct Model {
  static constexpr int kMostOutputs = 4096;
  static constexpr int kMostClassesOfPixels = 32;

  /// A number that it reads: a column's own, or whether a column holds a word.
  struct Term {
    std::string column;
    bool is_word = false;
    std::string word;
    // Layers read (number − centre) × scale, or 0 for a missing one. Trees read it as it is.
    double centre = 0;
    double scale = 1;
    bool is_time = false;
    double importance = 0;  ///< Its share of the whole.
  };

  /// A fork, or a leaf if `term` is negative. Children follow their parent.
  struct Node {
    double cut = 0;  ///< Lesser numbers go left.
    std::int32_t term = -1;
    std::int32_t next = 0;  ///< The left child, before the right one; or a leaf's first number.
    std::int32_t missing_goes_left = 0;
    std::int32_t unused = 0;
  };

  enum class Answer : std::uint8_t {
    amount,      ///< centre + spread × the one output.
    chosen,      ///< The class whose output is highest. Two classes may share one, by its sign.
    components,  ///< All the outputs.
  };

  std::string learner;  ///< The operation that made it. Empty for examples that are still to learn.
  std::vector<Term> terms;
  std::optional<FeatureBank> bank;  ///< Set if the terms are the features of pixels.

  Answer answer = Answer::amount;
  Column target;  ///< The name and the type of its answers.
  std::vector<double> classes;
  double centre = 0;
  double spread = 1;
  int outputs = 1;

  // Trees, whose leaves add up to the outputs. A leaf has a number for every output, or else the
  // trees take turns at the outputs.
  std::vector<std::int32_t> roots;
  std::vector<Node> nodes;
  std::vector<float> leaves;
  int leaf_width = 1;

  // Or layers, with ReLU between them. Each of a layer's units has a weight for each unit before
  // it, and then a bias.
  std::vector<std::int32_t> widths;  ///< From the terms to the outputs.
  std::vector<double> weights;

  bool is_trained() const { return !learner.empty(); }
};

/// Throws Error unless every index and size agrees with the others, so that it is safe to apply.
void require_sound(const Model& model);

/// The numbers of its terms, from the one that contributed most.
std::vector<int> by_importance(const Model& model);

class Value;

/// A table of what each term contributed, which carries the model.
Value value_of(std::shared_ptr<const Model> model);

}  // namespace warplight
