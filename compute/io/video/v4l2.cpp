#include "compute/io/video/v4l2.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "compute/core/error.hpp"
#include "compute/core/facts/luma.hpp"
#include "compute/core/value/yuv.hpp"
#include "compute/io/io.hpp"

namespace warplight::io {
namespace {

Error error_of(int code) {
  switch (code) {
    case ENOENT: return Error("there is no such camera; plug one in, or see /dev/video*");
    case EACCES: return Error("you may not use this camera; join the group \"video\"");
    case EBUSY: return Error("another program is using the camera; close that first");
    case ENODEV:
    case ENXIO:
    case EIO: return Error("the camera was unplugged, or has stopped; plug it in again");
    default: return Error("the camera cannot be used: {}", system_reason(code));
  }
}

Descriptor open_device(int number) {
  return Descriptor(
      open(fmt::format("/dev/video{}", number).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
}

/// Most cameras have a second device, which gives only data about the pictures.
bool gives_pictures(const v4l2_capability& abilities) {
  constexpr unsigned kNeeded = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
  return (abilities.device_caps & kNeeded) == kNeeded;
}

v4l2_buffer buffer_numbered(unsigned index) {
  v4l2_buffer buffer{};
  buffer.index = index;
  buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  buffer.memory = V4L2_MEMORY_MMAP;
  return buffer;
}

YuvCoding coding_of(const v4l2_pix_format& format) {
  const unsigned matrix = format.ycbcr_enc != V4L2_YCBCR_ENC_DEFAULT
                              ? format.ycbcr_enc
                              : unsigned{V4L2_MAP_YCBCR_ENC_DEFAULT(format.colorspace)};
  YuvCoding coding;
  if (matrix == V4L2_YCBCR_ENC_709) coding = {kRedLuma, kBlueLuma};
  coding.is_full_range = format.quantization == V4L2_QUANTIZATION_FULL_RANGE ||
                         (format.quantization == V4L2_QUANTIZATION_DEFAULT &&
                          format.colorspace == V4L2_COLORSPACE_JPEG);
  coding.halves_y =
      format.pixelformat == V4L2_PIX_FMT_NV12 || format.pixelformat == V4L2_PIX_FMT_YUV420;
  coding.is_centred_x = false;
  return coding;
}

}  // namespace

std::map<int, std::string> list_cameras() {
  constexpr int kMostDevices = 256;
  std::map<int, std::string> names;
  for (int number = 0; number < kMostDevices; ++number) {
    const Descriptor device = open_device(number);
    v4l2_capability abilities{};
    if (device && ioctl(device.get(), VIDIOC_QUERYCAP, &abilities) == 0 &&
        gives_pictures(abilities))
      names[number] = reinterpret_cast<const char*>(abilities.card);
  }
  return names;
}

CaptureDevice::CaptureDevice(int number, bool was_there) : device_(open_device(number)) {
  if (!device_) throw error_of(was_there && errno == ENOENT ? ENODEV : errno);
  v4l2_capability abilities{};
  control(VIDIOC_QUERYCAP, &abilities);
  if (!gives_pictures(abilities))
    throw Error("this device gives no pictures; try the number before or after it");
  choose_format();
  start();
}

void CaptureDevice::control(unsigned long request, void* argument) const {
  while (ioctl(device_.get(), request, argument) != 0) {
    if (errno != EINTR) throw error_of(errno);
  }
}

void CaptureDevice::choose_format() {
  // JPEG comes first, as USB 2 is too slow for raw frames of this size at the full rate. A driver
  // answers with the nearest that it has.
  for (const unsigned wanted : {V4L2_PIX_FMT_MJPEG, V4L2_PIX_FMT_YUYV, V4L2_PIX_FMT_UYVY,
                                V4L2_PIX_FMT_NV12, V4L2_PIX_FMT_YUV420}) {
    v4l2_format format{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    format.fmt.pix = {.width = 1280, .height = 720, .pixelformat = wanted};
    if (ioctl(device_.get(), VIDIOC_S_FMT, &format) != 0 && errno != EINVAL) throw error_of(errno);
    if (format.fmt.pix.pixelformat != wanted || format.fmt.pix.sizeimage == 0) continue;
    format_ = format.fmt.pix;
    v4l2_streamparm pace{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    v4l2_fract& time = pace.parm.capture.timeperframe = {1, 30};
    if (ioctl(device_.get(), VIDIOC_S_PARM, &pace) == 0 && time.numerator > 0 &&
        time.denominator > 0)
      frame_time_ = {time.numerator, time.denominator};
    return;
  }
  throw Error("the camera offers none of the formats MJPEG, YUYV, UYVY, NV12 and YU12");
}

void CaptureDevice::start() {
  v4l2_requestbuffers wanted{4, V4L2_BUF_TYPE_VIDEO_CAPTURE, V4L2_MEMORY_MMAP};
  control(VIDIOC_REQBUFS, &wanted);
  for (unsigned index = 0; index < wanted.count; ++index) {
    v4l2_buffer buffer = buffer_numbered(index);
    control(VIDIOC_QUERYBUF, &buffer);
    void* data =
        mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, device_.get(), buffer.m.offset);
    if (data == MAP_FAILED) throw error_of(errno);
    buffers_.emplace_back(static_cast<const char*>(data),
                          [data, size = buffer.length](const char*) { munmap(data, size); });
    control(VIDIOC_QBUF, &buffer);
  }
  int type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  control(VIDIOC_STREAMON, &type);
}

std::optional<std::string> CaptureDevice::capture() {
  constexpr int kMomentMs = 100;
  pollfd watched{device_.get(), POLLIN};
  if (poll(&watched, 1, kMomentMs) <= 0) return std::nullopt;
  v4l2_buffer buffer = buffer_numbered(0);
  if (ioctl(device_.get(), VIDIOC_DQBUF, &buffer) != 0) {
    if ((errno == EAGAIN || errno == EINTR) && (watched.revents & POLLERR) == 0)
      return std::nullopt;
    throw error_of(errno == EAGAIN ? ENODEV : errno);
  }
  std::optional<std::string> bytes;
  if ((buffer.flags & V4L2_BUF_FLAG_ERROR) == 0)
    bytes.emplace(buffers_.at(buffer.index).get(), std::min(buffer.bytesused, buffer.length));
  control(VIDIOC_QBUF, &buffer);
  return bytes;
}

Storage rgb_of_capture(std::string_view bytes, const v4l2_pix_format& format) {
  const Shape shape = Shape::image(DType::u8, format.width, format.height, 3);
  if (format.pixelformat == V4L2_PIX_FMT_MJPEG) {
    const Value image = read_bytes(std::as_bytes(std::span(bytes)), "frame.jpg").value;
    if (image.shape() != shape) throw Error("a frame is a {}", describe(image.shape()));
    return image.host().shared(shape);
  }
  const auto* data = reinterpret_cast<const std::byte*>(bytes.data());
  const std::ptrdiff_t stride = format.bytesperline;
  YuvPicture picture{.width = shape.cols, .height = shape.rows, .coding = coding_of(format)};
  const std::ptrdiff_t y_bytes = stride * shape.rows;
  const std::ptrdiff_t colour_bytes =
      picture.coding.halves_y ? stride * picture.coding.colour_height(shape.rows) : 0;
  if (std::ssize(bytes) < y_bytes + colour_bytes ||
      stride < round_up(shape.cols, 2) * (picture.coding.halves_y ? 1 : 2))
    throw Error("a frame is incomplete");
  const std::byte* colour = data + y_bytes;
  const auto lay_out = [&](const YuvPlane& y, const YuvPlane& cb, const YuvPlane& cr) {
    std::tie(picture.y, picture.cb, picture.cr) = std::tie(y, cb, cr);
  };
  switch (format.pixelformat) {
    case V4L2_PIX_FMT_YUYV:
      lay_out({data, stride, 2}, {data + 1, stride, 4}, {data + 3, stride, 4});
      break;
    case V4L2_PIX_FMT_UYVY:
      lay_out({data + 1, stride, 2}, {data, stride, 4}, {data + 2, stride, 4});
      break;
    case V4L2_PIX_FMT_NV12:
      lay_out({data, stride}, {colour, stride, 2}, {colour + 1, stride, 2});
      break;
    default: lay_out({data, stride}, {colour, stride / 2}, {colour + colour_bytes / 2, stride / 2});
  }
  Storage image = Storage::allocate(shape);
  rgb_from_yuv(picture, image.view());
  return image;
}

}  // namespace warplight::io
