#include "app/api/live/receiver.hpp"

#include <random>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "app/api/live/channel.hpp"
#include "tests/support/fixtures.hpp"

namespace warplight::testing {
namespace {

using namespace api;
using ::testing::HasSubstr;

class Receiving : public ::testing::Test {
 protected:
  Receiving()
      : receiver(
            listen_at(socket), socket, std::nullopt,
            {[this](const std::string& name, const Value& value, pid_t) { taken[name] = value; },
             [this](const std::string& reason) { refusal = reason; }}),
        connection(connect_to(socket)) {}

  std::optional<Reply> reply() const {
    pollfd watched{connection.get(), POLLIN};
    Reply answer{};
    if (poll(&watched, 1, 20'000) != 1 || recv(connection.get(), &answer, 1, 0) != 1)
      return std::nullopt;
    return answer;
  }

  std::optional<Reply> reply_to(const Message& message, int file) const {
    return send_message(connection, message, file) ? reply() : std::nullopt;
  }

  /// Sends what a channel has, as the sender's thread does.
  void pass_on(Channel& channel) const {
    std::unique_ptr<Slot> slot = channel.take();
    Message message = message_for("a", slot->layout);
    message.first_point = slot->first_point;
    EXPECT_EQ(reply_to(message, slot->file.get()), Reply::taken);
    channel.give_back(std::move(slot));
  }

  static void put(Channel& channel, int side, double number) {
    channel.put({Shape::matrix(DType::f64, side, side)}, Workplace(Location::host, nullptr),
                [&](const View& to) { to.set(0, 0, 0, number); });
  }

  const Message good = message_for("a", {Shape::matrix(DType::f64, 2, 2)});
  const Descriptor data = memory_file(std::string(32, '\0'));
  TemporaryFolder folder;
  std::filesystem::path socket = folder.path() / "socket";
  std::map<std::string, Value> taken;
  std::string refusal;
  Receiver receiver;
  Descriptor connection;
};

TEST_F(Receiving, GetsTheNewestFrameAndEveryPoint) {
  Channel channel;
  for (const double number : {1, 2, 3}) put(channel, 4, number);
  pass_on(channel);
  put(channel, 4, 9);
  EXPECT_EQ(taken["a"].host().view().at(0, 0), 3);

  for (int point = 0; point < 50; ++point) {
    put(channel, 1, point * 2);
    if (point % 7 == 0) pass_on(channel);
  }
  const ConstView curve = taken["a"].host().view();
  ASSERT_EQ(curve.height, 50);
  for (int point = 0; point < 50; ++point) EXPECT_EQ(curve.at(0, point), point * 2);
}

TEST_F(Receiving, RefusesAMalformedMessageAndGoesOn) {
  const std::vector<std::pair<std::string, std::function<void(Message&)>>> faults = {
      {"version", [](Message& message) { ++message.magic; }},
      {"no end", [](Message& message) { message.name.fill('a'); }},
      {"printable", [](Message& message) { message.name[0] = '\033'; }},
      {"unknown type", [](Message& message) { message.dtype = 99; }},
      {"unknown type", [](Message& message) { message.kind = static_cast<int>(Kind::sparse); }},
      {"go together", [](Message& message) { message.sizes[2] = -2; }},
      {"go together", [](Message& message) { message.sizes[4] = 3; }},
      {"limit",
       [](Message& message) {
         message.sizes = {1, 1, 1 << 30, 1 << 30, 1};
       }},
      {"less memory", [](Message& message) { message.sizes[2] = 3; }},
      {"points", [](Message& message) { message.first_point = 0; }}};
  for (const auto& [cause, spoil] : faults) {
    Message message = good;
    spoil(message);
    EXPECT_EQ(reply_to(message, data.get()), Reply::refused) << cause;
    EXPECT_THAT(refusal, HasSubstr(cause));
  }
  EXPECT_EQ(send(connection.get(), "hello", 5, 0), 5);
  EXPECT_EQ(reply(), Reply::refused);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::array pipe_ends = {Descriptor(ends[0]), Descriptor(ends[1])};
  for (const int file : {-1, ends[0]}) EXPECT_EQ(reply_to(good, file), Reply::refused);
  EXPECT_TRUE(taken.empty());
  EXPECT_EQ(reply_to(good, data.get()), Reply::taken);
}

TEST_F(Receiving, AnswersWhateverBytesItGets) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same on every run
  for (int turn = 0; turn < 5000; ++turn) {
    auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(Message)>>(good);
    for (int i = 0; i < 3; ++i)
      bytes.at(random() % bytes.size()) = static_cast<std::uint8_t>(random() >> random() % 32);
    ASSERT_TRUE(reply_to(std::bit_cast<Message>(bytes), data.get()));
  }
  EXPECT_LE(taken.size(), Message::kMostNames);
}

TEST_F(Receiving, AsksForHostMemoryWhereItHasNoGpu) {
  Message message = good;
  message.is_on_gpu = 1;
  EXPECT_EQ(reply_to(message, -1), Reply::wants_host_memory);
}

TEST_F(Receiving, KeepsItsSocketFromASecondWindowButNotAfterItsDeath) {
  EXPECT_FALSE(listen_at(socket));
  const std::filesystem::path other = folder.path() / "other";
  listen_at(other);
  EXPECT_TRUE(std::filesystem::exists(other));
  EXPECT_TRUE(listen_at(other));
  remove_if_stale(other);
  EXPECT_FALSE(std::filesystem::exists(other));
}

TEST_F(Receiving, HearsNothingFromAnotherUserEvenInAnOpenFolder) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can act as another user";
  for (const auto& path : {folder.path(), socket}) chmod(path.c_str(), 0777);
  sockaddr_un address{.sun_family = AF_UNIX};
  socket.native().copy(address.sun_path, sizeof address.sun_path - 1);
  const pid_t child = fork();
  if (child == 0) {
    const Descriptor stranger(::socket(AF_UNIX, SOCK_SEQPACKET, 0));
    if (setuid(65'534) != 0 ||
        connect(stranger.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
      _exit(2);
    send_message(stranger, good, data.get());
    char answer = 0;
    _exit(recv(stranger.get(), &answer, 1, 0) > 0 ? 1 : 0);
  }
  EXPECT_EQ(reap(child), 0);
  EXPECT_TRUE(taken.empty());
}

}  // namespace
}  // namespace warplight::testing
