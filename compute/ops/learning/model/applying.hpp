#pragma once

// How a model is begun from examples, and how it answers for the rows of a table.

#include "compute/core/facts/model.hpp"
#include "compute/ops/learning/examples/examples.hpp"

namespace warplight::ops {

/// A model with no trees or layers yet, which reads `terms` and answers as the target does.
Model model_for(const Examples& examples, const std::vector<DesignTerm>& terms,
                std::string learner);

/// Makes `amounts`, which are in any unit, the terms' shares of the importance.
void share_importance(Model& model, std::span<const double> amounts);

/// The model's terms, found by name among `columns`. Throws if one is missing or of another type.
std::vector<DesignTerm> terms_in(const Model& model, const Columns& columns);

/// A number for each row, or all the outputs of a model of components.
Array<double> answers_of(const Dispatcher& dispatcher, const Model& model,
                         const std::vector<DesignTerm>& terms, const ConstCells& table);

/// The same on the host, for rows with those columns.
Predictor predictor_of(std::shared_ptr<const Model> model, const Columns& columns);

/// Makes the result that stands for a model.
void make_model(const Dispatcher& dispatcher, int result, std::shared_ptr<const Model> model);

/// The trained model that an input carries. Throws if it has none.
const Model& model_in(const Request& request, int input);

}  // namespace warplight::ops
