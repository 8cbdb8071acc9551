#pragma once

#include "compute/core/facts/model.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/learning/pixels/features/kernels.hpp"

namespace warplight::ops {

std::vector<Parameter> bank_parameters();

/// What those settings come to for the first input.
FeatureBank bank_for(const Request& request);

/// Throws unless a model that learnt from the one can be trusted with images like the other.
/// `learner` begins the message, as "the model learnt from" does.
void require_alike(const FeatureBank& learnt, const FeatureBank& given, std::string_view learner);

/// The first input as a model with that bank would read it. Throws as the above does.
void require_fitting(const FeatureBank& learnt, const Request& request);

/// Channel by channel, and then scale by scale.
std::vector<std::string> feature_names(const FeatureBank& bank);

/// How far the features of the first input look.
Reach reach_of(const FeatureBank& bank, const Request& request);

/// Works out the features of the first input, in tiles that take little memory, and shows each
/// to `visit`. It passes over those that are not `wanted`, if that is given.
void visit_features(Call& call, const FeatureBank& bank,
                    const std::function<void(const FeaturePlanes&)>& visit,
                    const std::function<bool(const FeaturePlanes&)>& wanted = nullptr);

inline Port any_channels(Port port) {
  port.takes_any_channels = true;
  return port;
}

}  // namespace warplight::ops
