#pragma once

#include "compute/core/operation/operation.hpp"

/// Declares and calls the function that describes an operation, so that a family's list is the
/// only place outside the operation's folder that names it.
#define WARPLIGHT_OPERATION(function)         \
  [] {                                        \
    extern Operation function();              \
    Operation operation = function();         \
    operation.declaring_function = #function; \
    return operation;                         \
  }()

namespace warplight::ops {

using Family = std::vector<Operation>;

Family sampling_family();
Family filter_family();
Family morphology_family();
Family tone_family();
Family frequency_family();
Family measure_family();
Family matrix_family();
Family primitive_family();
Family solver_family();
Family sparse_family();
Family table_family();
Family learning_family();
Family graph_family();
Family generator_family();
Family simulation_family();
Family hardware_family();
Family user_family();

}  // namespace warplight::ops
