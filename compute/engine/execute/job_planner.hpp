#pragma once

#include "compute/engine/execute/executor.hpp"

namespace warplight::engine {

/// Plans a job, and again whenever more is known. It reads each file once.
class JobPlanner {
 public:
  JobPlanner(const Catalog& catalog, const Job& job, const Device* device,
             const Executor::Policy& policy);

  std::shared_ptr<const Plan> plan() const;

  /// Later plans count on less room than the node had, since other programs may hold the rest.
  void learn_too_large(const Node& node);
  void learn(int node, std::span<const Value> results);

  const Room& room() const { return room_; }

  /// A file that a step names, or the job's input for an empty path.
  Value given(const std::string& path);

 private:
  const Catalog& catalog_;
  const Job& job_;
  Fusing fusing_;
  Premises premises_;
  Room first_room_;  // Fusion goes by this, so that all plans of a job have the same nodes.
  Room room_;
  std::map<std::string, Value> files_;
};

}  // namespace warplight::engine
