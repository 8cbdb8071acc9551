#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xgboost/c_api.h>
#include <xgboost/version_config.h>

#include "compute/core/text/text.hpp"
#include "compute/ops/learning/trees/training.hpp"

namespace warplight::ops {
namespace {

using Handle = std::shared_ptr<void>;

void check(int status) {
  if (status != 0) throw Error("XGBoost failed: {}", split(XGBGetLastError(), '\n').front());
}

/// XGBoost takes only f32, so it is given the numbers of the bins, and keeps each apart.
float feature_of(std::uint8_t bin) { return bin == kMissingBin ? NAN : static_cast<float>(bin); }

Handle matrix_of_features(std::span<const float> features, int width) {
  DMatrixHandle matrix = nullptr;
  check(XGDMatrixCreateFromMat_omp(features.data(), features.size() / width, width, NAN, &matrix,
                                   thread_count()));
  return {matrix, XGDMatrixFree};
}

/// They last until this thread next asks the booster for something.
const float* margins_of(const Handle& booster, const Handle& matrix) {
  const bst_ulong* shape = nullptr;
  bst_ulong dimensions = 0;
  const float* margins = nullptr;
  check(XGBoosterPredictFromDMatrix(
      booster.get(), matrix.get(),
      R"({"type": 1, "training": false, "iteration_begin": 0, "iteration_end": 0, "strict_shape": false})",
      &shape, &dimensions, &margins));
  return margins;
}

class XgboostTrainer final : public Trainer {
 public:
  explicit XgboostTrainer(const Lesson& lesson) : lesson_(lesson) {
    lesson.dispatcher.call().phase("XGDMatrixCreateFromMat");
    for (int row = 0; row < lesson.examples.table.rows; ++row)
      parts_[lesson.examples.roles.data()[row] == kTraining ? 0 : 1].rows.push_back(row);
    std::vector<DMatrixHandle> matrices;
    for (Part& part : parts_) {
      if (!part.rows.empty()) matrices.push_back((part.matrix = matrix_for(part.rows)).get());
    }
    BoosterHandle booster = nullptr;
    check(XGBoosterCreate(matrices.data(), matrices.size(), &booster));
    booster_ = {booster, XGBoosterFree};
    configure();

    std::vector<float> labels;
    for (const int row : parts_[0].rows) labels.push_back(lesson.labels.data()[row]);
    check(XGDMatrixSetFloatInfo(matrices.front(), "label", labels.data(), labels.size()));
  }

  void add_round(int round, float /*steepest*/) override {
    Call& call = lesson_.dispatcher.call();
    call.phase("XGBoost's trees");
    check(XGBoosterUpdateOneIter(booster_.get(), round, parts_[0].matrix.get()));
    call.phase("XGBoost's predictions");
    const std::ptrdiff_t outputs = lesson_.objective.outputs;
    for (const Part& part : parts_) {
      if (part.rows.empty()) continue;
      const float* margins = margins_of(booster_, part.matrix);
      for_each_band(static_cast<int>(part.rows.size()), 4, [&](int first, int end) {
        for (int i = first; i < end; ++i) {
          for (int output = 0; output < outputs; ++output)
            lesson_.margins.data()[part.rows[i] * outputs + output] = margins[i * outputs + output];
        }
      });
    }
  }

  std::vector<double> importance() const override {
    bst_ulong count = 0;
    bst_ulong dimensions = 0;
    const char** names = nullptr;
    const bst_ulong* shape = nullptr;
    const float* scores = nullptr;
    check(XGBoosterFeatureScore(booster_.get(), R"({"importance_type": "total_gain"})", &count,
                                &names, &dimensions, &shape, &scores));
    std::vector<double> gains(lesson_.examples.terms.size());
    for (bst_ulong i = 0; i < count; ++i)
      gains.at(std::stoul(names[i] + 1)) = scores[i];  // "f0", "f1"…
    return gains;
  }

  void add_trees_to(Model& model) const override {
    lesson_.dispatcher.call().phase("read XGBoost's trees");
    bst_ulong size = 0;
    const char* text = nullptr;
#if XGBOOST_VER_MAJOR > 1 || XGBOOST_VER_MINOR > 5
    check(XGBoosterSaveModelToBuffer(booster_.get(), R"({"format": "json"})", &size, &text));
    const auto saved = nlohmann::json::parse(text, text + size);
#else
    check(XGBoosterSerializeToBuffer(booster_.get(), &size, &text));
    const nlohmann::json saved = nlohmann::json::parse(text, text + size).at("Model");
#endif
    for (const auto& tree : saved.at("learner").at("gradient_booster").at("model").at("trees")) {
      float number = 0;  // A leaf's value, or that below which a bin goes left.
      add_tree(model, lesson_.binning, 0, [&](int index) {
        const auto field = [&](const char* name) { return tree.at(name).at(index).get<int>(); };
        number = tree.at("split_conditions").at(index).get<float>();
        if (field("left_children") < 0) return BinnedNode{.feature = -1, .leaf = &number};
        return BinnedNode{field("split_indices"),
                          static_cast<int>(clamp_to(std::ceil(number) - 1, -1.0F, 255.0F)),
                          field("default_left") != 0, field("left_children"),
                          field("right_children")};
      });
    }
  }

 private:
  struct Part {
    std::vector<int> rows;
    Handle matrix;
  };

  Handle matrix_for(const std::vector<int>& rows) const {
    const Examples& examples = lesson_.examples;
    const Array<float> features =
        lesson_.dispatcher.array<float>(std::ssize(rows) * examples.term_count());
    for_each_band(static_cast<int>(rows.size()), 4.0 * examples.term_count(),
                  [&](std::int64_t first, std::int64_t end) {
                    const std::int64_t width = examples.term_count();
                    for (std::int64_t i = first; i < end; ++i) {
                      const std::uint8_t* bins = lesson_.binning.bins.data() + rows[i] * width;
                      std::transform(bins, bins + width, features.data() + i * width, feature_of);
                    }
                  });
    return matrix_of_features({features.data(), static_cast<std::size_t>(features.size())},
                              examples.term_count());
  }

  void configure() const {
    const auto set = [&](const char* name, const auto& value) {
      check(XGBoosterSetParam(booster_.get(), name, fmt::to_string(value).c_str()));
    };
    const TreeSettings& settings = lesson_.settings;
    const int outputs = lesson_.objective.outputs;
    const bool is_logistic = lesson_.objective.loss == Objective::Loss::logistic;
    set("verbosity", 0);
    // Its threads meet several times for each level of a tree, which a small table does not repay.
    constexpr std::size_t kWorthSharing = 50'000;
    const std::size_t cells = parts_[0].rows.size() * lesson_.examples.terms.size();
    set("nthread", cells < kWorthSharing ? 1 : thread_count());
    set("tree_method", "hist");
    set("objective", outputs > 1   ? "multi:softprob"
                     : is_logistic ? "binary:logistic"
                                   : "reg:squarederror");
    if (outputs > 1) set("num_class", outputs);
    set("base_score", is_logistic ? 0.5 : 0);  // A margin of 0.
    set("grow_policy", settings.leaves > 0 ? "lossguide" : "depthwise");
    // XGBoost 1.5 stops at the first split if the depth has no limit. The leaves are one anyway.
    constexpr bool kNeedsDepth = XGBOOST_VER_MAJOR == 1 && XGBOOST_VER_MINOR < 6;
    set("max_depth", kNeedsDepth && settings.depth == 0 ? settings.leaves : settings.depth);
    set("max_leaves", settings.leaves);
    set("max_bin", kBins);
    set("eta", settings.rate);
    set("lambda", settings.lambda);
    set("subsample", settings.row_share);
    set("colsample_bynode", settings.column_share);
    set("seed", settings.seed);
  }

  const Lesson& lesson_;
  std::array<Part, 2> parts_;  // The training rows, and the others.
  Handle booster_;
};

}  // namespace

std::unique_ptr<Trainer> xgboost_trainer(const Lesson& lesson) {
  return std::make_unique<XgboostTrainer>(lesson);
}

}  // namespace warplight::ops
