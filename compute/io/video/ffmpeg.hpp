#pragma once

// ffmpeg and ffprobe run as children, since Debian builds their libraries under the GPL. They never
// learn a file's name: they get it open, with its format stated, so neither a name nor a playlist
// inside can make them take an option or open anything else.

#include "compute/core/handles.hpp"
#include "compute/core/timing/monitor.hpp"
#include "compute/io/input.hpp"

namespace warplight::io {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// An open file, and the name of ffmpeg's reader for it.
struct Container {
  std::shared_ptr<const Descriptor> file;
  std::string demuxer;

  /// The arguments that make it an input of a child that was started with it.
  Words as_input() const;
};

/// One end of a connection to a child.
class Channel {
 public:
  /// `theirs` gets the other end.
  explicit Channel(Descriptor& theirs);

  /// Returns false if the child's output ends first. Throws Cancelled.
  bool read(void* to, std::size_t count, const Monitor& monitor);
  /// Without its line break. Nothing at the end.
  std::optional<std::string> read_line(const Monitor& monitor);
  /// Returns false if the child has stopped reading.
  bool write(const void* from, std::size_t count, const Monitor& monitor);
  void close() { socket_ = Descriptor(); }

 private:
  void wait_for(short event, const Monitor& monitor) const;
  std::size_t read_some(void* to, std::size_t count, const Monitor& monitor) const;

  Descriptor socket_;
  std::string lines_;
};

/// A running ffmpeg or ffprobe, which ends with this.
class Ffmpeg {
 public:
  /// Descriptors for the child. One that is negative gives it nothing.
  struct Connections {
    int input = -1;
    int output = -1;
    int container = -1;
    int other = -1;  ///< It goes by kOtherPipe or kOtherFile.
  };
  static constexpr const char* kOtherPipe = "pipe:4";
  static constexpr const char* kOtherFile = "file:/dev/fd/4";

  Ffmpeg(const char* program, const Words& arguments, const Connections& connections);
  ~Ffmpeg();
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  struct Ending {
    bool is_good = false;
    std::string log;  ///< Its errors, which do not all make it fail.

    /// The first of them, without ffmpeg's prefixes.
    std::string reason() const;
  };
  /// Its errors so far.
  std::string log() const;
  /// Waits for it to end.
  Ending finish(const Monitor& monitor);

 private:
  Descriptor log_;
  pid_t process_ = 0;
};

}  // namespace warplight::io
