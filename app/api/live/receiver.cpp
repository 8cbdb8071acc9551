#include "app/api/live/receiver.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "app/api/tensor/crossing.hpp"
#include "compute/core/error.hpp"
#include "compute/core/posix.hpp"

namespace warplight::api {
namespace {

constexpr std::size_t kMostConnections = 64;
constexpr std::size_t kMostKeptPoints = 1 << 20;

/// Only a file in memory has seals, and reading one neither blocks nor touches a disk.
Storage from_memory_file(const Descriptor& file, const Shape& shape) {
  const std::size_t size = shape.array_sizes().front();
  struct stat status {};
  if (fcntl(file.get(), F_GET_SEALS) < 0 || fstat(file.get(), &status) != 0 ||
      std::cmp_less(status.st_size, size))
    throw Error("it came with less memory than its shape needs");
  Storage storage = Storage::allocate(shape);
  for (std::size_t done = 0; done < size;) {
    const ssize_t count =
        pread(file.get(), storage.view().data + done, size - done, static_cast<off_t>(done));
    if (count <= 0) throw Error("its memory could not be read");
    done += count;
  }
  return storage;
}

}  // namespace

Receiver::Receiver(Descriptor listening, std::filesystem::path socket, std::optional<int> gpu,
                   Listener listener)
    : listening_(std::move(listening)),
      socket_(std::move(socket)),
      ordinal_(gpu),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Receiver::~Receiver() {
  unlink(socket_.c_str());  // While it still listens, and so is not another window's.
}

void Receiver::serve(const std::stop_token& stop) {
  const Descriptor stopped(eventfd(0, EFD_CLOEXEC));
  const std::stop_callback wake(stop, [&] { eventfd_write(stopped.get(), 1); });
  std::vector<Descriptor> connections;
  while (!stop.stop_requested()) {
    std::vector<pollfd> watched = {{stopped.get(), POLLIN}, {listening_.get(), POLLIN}};
    for (const Descriptor& connection : connections) watched.push_back({connection.get(), POLLIN});
    if (poll(watched.data(), watched.size(), -1) <= 0) continue;
    for (std::size_t i = 0; i < connections.size(); ++i) {
      if (watched[i + 2].revents != 0 && !answer(connections[i])) connections[i] = Descriptor();
    }
    std::erase_if(connections, std::logical_not());
    if (watched[1].revents == 0) continue;
    Descriptor caller(accept4(listening_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (is_same_user(caller) && connections.size() < kMostConnections)
      connections.push_back(std::move(caller));
  }
}

bool Receiver::answer(const Descriptor& connection) {
  const std::optional<Received> received = receive_message(connection);
  if (!received) return false;
  Reply reply = Reply::refused;
  try {
    reply = take(*received, peer_of(connection).value_or(ucred{}).pid);
  } catch (const std::exception& error) {
    if (gpu_) gpu_->abandon();
    listener_.refuse(error.what());
  }
  return send(connection.get(), &reply, sizeof reply, MSG_NOSIGNAL) == sizeof reply;
}

Reply Receiver::take(const Received& received, pid_t sender) {
  if (!received.message) throw Error("it is no message of Warplight's");
  const Message& message = *received.message;
  const Layout layout = layout_of(message);
  const std::string name = message.name.data();
  if (names_.size() == Message::kMostNames && !names_.contains(name))
    throw Error("there are {} names already; close the window to start afresh", names_.size());
  const std::optional<Storage> data = message.is_on_gpu != 0
                                          ? from_gpu(message, layout.shape)
                                          : from_memory_file(received.file, layout.shape);
  if (!data) return Reply::wants_host_memory;
  Curve& curve = names_[name];
  if (message.first_point < 0) curve = {};
  listener_.take(name,
                 message.first_point < 0 ? Value(*data, layout.facts)
                                         : extended(curve, message.first_point, data->view()),
                 sender);
  return Reply::taken;
}

std::optional<Storage> Receiver::from_gpu(const Message& message, const Shape& shape) {
  const Memory theirs = ordinal_ ? cuda::open_shared_memory(message.handle, *ordinal_) : nullptr;
  if (!theirs) return std::nullopt;
  if (theirs->size < shape.array_sizes().front())
    throw Error("it came with less memory than its shape needs");
  if (!gpu_) gpu_ = cuda::open_gpu(*ordinal_);
  Storage own = copy_of(ConstStorage({shape, {theirs}}), gpu_.get());
  gpu_->finish();
  return own;
}

Value Receiver::extended(Curve& curve, std::int64_t first, const ConstView& points) {
  if (first < curve.next) curve = {};  // The program has started again.
  // Points that the sender had to drop leave a gap.
  const std::int64_t missing =
      curve.points.empty() ? 0 : std::min<std::int64_t>(first - curve.next, kMostKeptPoints);
  curve.points.insert(curve.points.end(), missing, NAN);
  curve.points.insert(curve.points.end(), points.row<double>(0), points.row<double>(points.height));
  curve.next = std::min(first, INT64_MAX - points.height) + points.height;
  while (curve.points.size() > kMostKeptPoints) curve.points.pop_front();
  const Storage all = Storage::allocate(Shape::matrix(DType::f64, std::ssize(curve.points), 1));
  std::ranges::copy(curve.points, all.view().row<double>(0));
  return Value(all, {.role = Role::measurement});
}

}  // namespace warplight::api
