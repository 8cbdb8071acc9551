#pragma once

#include <thread>

#include "app/api/live/message.hpp"

namespace warplight::api {

/// The window's end. It copies what programs send into values of its own, on a thread of its own,
/// so nothing that it hands on depends on them.
class Receiver {
 public:
  /// These are called on that thread.
  struct Listener {
    std::function<void(const std::string& name, const Value&, pid_t sender)> take;
    std::function<void(const std::string& reason)> refuse;
  };

  /// `listening` is from listen_at(socket). Without a GPU, all data must come through the host.
  Receiver(Descriptor listening, std::filesystem::path socket, std::optional<int> gpu,
           Listener listener);
  ~Receiver();
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

 private:
  struct Curve {
    std::deque<double> points;  ///< The latest of them.
    std::int64_t next = 0;
  };

  void serve(const std::stop_token& stop);
  /// False if the connection is to end.
  bool answer(const Descriptor& connection);
  Reply take(const Received& received, pid_t sender);
  std::optional<Storage> from_gpu(const Message& message, const Shape& shape);
  static Value extended(Curve& curve, std::int64_t first, const ConstView& points);

  Descriptor listening_;
  std::filesystem::path socket_;
  std::optional<int> ordinal_;
  Listener listener_;
  std::unique_ptr<Device> gpu_;
  std::map<std::string, Curve> names_;
  std::jthread thread_;
};

}  // namespace warplight::api
