// Answers for /dev/video77 as a webcam's driver would, while the file that CAMERA_STAND_IN names
// exists. Removing that file unplugs it, as does the frame that CAMERA_UNPLUGS_AT numbers. If the
// file holds a JPEG of 64×48, that is every frame, and each third one is cut off. If it holds the
// name of a raw format, frames come in that: 100 a second, with a grey left half that is as bright
// as the frame's number, and a red right half.

#include <chrono>
#include <cstdarg>
#include <cstring>
#include <deque>
#include <fstream>
#include <sstream>
#include <thread>

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

using Clock = std::chrono::steady_clock;

constexpr int kWidth = 64;
constexpr int kHeight = 48;
constexpr int kStride = 160;  // With padding, as some drivers have.
constexpr int kBufferBytes = 16384;
constexpr std::chrono::milliseconds kFrameTime(10);

struct Camera {
  ino_t inode = 0;
  std::string content;
  unsigned format = 0;
  std::deque<unsigned> queued;
  Clock::time_point due;
  int frames = 0;
};

Camera& camera() {
  static Camera only;
  return only;
}

const char* plug() { return std::getenv("CAMERA_STAND_IN"); }
bool is_plugged_in() { return plug() != nullptr && access(plug(), F_OK) == 0; }

int failing(int code) {
  errno = code;
  return -1;
}

std::string frame_numbered(int number) {
  const unsigned format = camera().format;
  if (format == V4L2_PIX_FMT_MJPEG)
    return camera().content.substr(0, camera().content.size() - (number % 3 == 0 ? 40 : 0));
  const bool is_packed = format == V4L2_PIX_FMT_YUYV || format == V4L2_PIX_FMT_UYVY;
  std::string bytes(kStride * kHeight * (is_packed ? 2 : 3) / 2, '\0');
  for (int i = 0; i < kWidth * kHeight; ++i) {
    const int x = i % kWidth;
    const int y = i / kWidth;
    const bool is_red = x >= kWidth / 2;
    const auto light = static_cast<char>(is_red ? 81 : 16 + number % 220);
    const auto colour = static_cast<char>(!is_red ? 128 : x % 2 == 0 ? 90 : 240);
    const int below = kStride * kHeight;
    if (is_packed) {
      bytes[y * kStride + 2 * x + (format == V4L2_PIX_FMT_UYVY ? 1 : 0)] = light;
      bytes[y * kStride + 2 * x + (format == V4L2_PIX_FMT_UYVY ? 0 : 1)] = colour;
    } else {
      bytes[y * kStride + x] = light;
      bytes[format == V4L2_PIX_FMT_NV12 ? below + y / 2 * kStride + x
                                        : below + x % 2 * below / 4 + y / 2 * kStride / 2 + x / 2] =
          colour;
    }
  }
  return bytes;
}

int dequeue(int file, v4l2_buffer& buffer) {
  Camera& own = camera();
  if (own.queued.empty()) return failing(EINVAL);
  std::this_thread::sleep_until(own.due += kFrameTime);
  const std::string bytes = frame_numbered(own.frames++);
  if (const char* last = std::getenv("CAMERA_UNPLUGS_AT");
      last != nullptr && own.frames == std::stoi(last))
    unlink(plug());
  buffer.index = own.queued.front();
  own.queued.pop_front();
  buffer.length = kBufferBytes;
  buffer.bytesused = static_cast<unsigned>(
      pwrite(file, bytes.data(), bytes.size(), off_t{kBufferBytes} * buffer.index));
  return 0;
}

int answer(int file, unsigned request, void* argument) {
  auto* buffer = static_cast<v4l2_buffer*>(argument);
  switch (request) {
    case VIDIOC_QUERYCAP:
      *static_cast<v4l2_capability*>(argument) = {
          .card = "Stand-in", .device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
      return 0;
    case VIDIOC_S_FMT:
      static_cast<v4l2_format*>(argument)->fmt.pix = {
          kWidth,  kHeight,      camera().format,     V4L2_FIELD_NONE,
          kStride, kBufferBytes, V4L2_COLORSPACE_SRGB};
      return 0;
    case VIDIOC_S_PARM:
      static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, 100};
      return 0;
    case VIDIOC_REQBUFS:
      camera().queued.clear();
      return ftruncate(file,
                       off_t{kBufferBytes} * static_cast<v4l2_requestbuffers*>(argument)->count);
    case VIDIOC_QUERYBUF:
      buffer->length = kBufferBytes;
      buffer->m.offset = kBufferBytes * buffer->index;
      return 0;
    case VIDIOC_QBUF: camera().queued.push_back(buffer->index); return 0;
    case VIDIOC_STREAMON: camera().due = Clock::now(); return 0;
    case VIDIOC_DQBUF: return dequeue(file, *buffer);
    default: return failing(ENOTTY);
  }
}

ino_t inode_of(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 ? status.st_ino : 0;
}

int open_camera() {
  if (!is_plugged_in()) return failing(ENOENT);
  std::ostringstream content;
  content << std::ifstream(plug()).rdbuf();
  Camera& own = camera();
  own.content = content.str();
  own.format = V4L2_PIX_FMT_MJPEG;
  if (own.content.size() == 4) std::memcpy(&own.format, own.content.data(), 4);
  const int file = memfd_create("camera", MFD_CLOEXEC);
  own.inode = inode_of(file);
  return file;
}

}  // namespace

// NOLINTBEGIN(cert-dcl50-cpp, readability-inconsistent-declaration-parameter-name): libc's own
// forms
extern "C" int open(const char* path, int flags, ...) {
  if (std::strcmp(path, "/dev/video77") == 0) return open_camera();
  va_list rest;
  va_start(rest, flags);
  const auto mode = va_arg(rest, mode_t);
  va_end(rest);
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

extern "C" int ioctl(int file, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != 'V' || inode_of(file) != camera().inode)
    return static_cast<int>(syscall(SYS_ioctl, file, request, argument));
  return is_plugged_in() ? answer(file, static_cast<unsigned>(request), argument) : failing(ENODEV);
}
// NOLINTEND(cert-dcl50-cpp, readability-inconsistent-declaration-parameter-name)
