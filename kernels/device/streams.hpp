// GPU streams and the events that order them. A CPU runs each call immediately, and ignores both.
#pragma once

#include <memory>
#include <utility>

#include "kernels/device/device.hpp"

namespace scree {

/// A scope guard: while it lives, work is queued on the given stream.
class OnStream {
 public:
  OnStream(const Device& device, Stream stream) : gpu_(device.is_gpu() ? &device.gpu() : nullptr) {
    if (gpu_ != nullptr) before_ = std::exchange(gpu_->stream, stream);
  }
  ~OnStream() {
    if (gpu_ != nullptr) gpu_->stream = before_;
  }
  OnStream(const OnStream&) = delete;
  OnStream& operator=(const OnStream&) = delete;

 private:
  Gpu* gpu_;
  Stream before_ = Stream::main;
};

/// A CUDA event: it completes with all work that was queued on a stream when it was last recorded.
class Event {
 public:
  void record(const Device& device) {
    if (!device.is_gpu()) return;
    if (!marker_) marker_ = device.gpu().make_marker();
    marker_->record();
  }
  /// Makes all later work on the current stream wait for the event.
  void make_stream_wait() const {
    if (marker_) marker_->make_stream_wait();
  }
  /// Blocks the host until the event completes.
  void wait() const {
    if (marker_) marker_->wait();
  }

  /// Makes all later work on `next` wait for the work that is already queued on `first`.
  void order(const Device& device, Stream first, Stream next) {
    const OnStream on_first(device, first);
    record(device);
    const OnStream on_next(device, next);
    make_stream_wait();
  }

 private:
  std::unique_ptr<Gpu::Marker> marker_;
};

/// A buffer of a kind of memory that is slow to allocate, so it is kept and only ever grows.
template <MemoryKind kind>
class Buffer {
 public:
  /// Returns the buffer, with at least `bytes` bytes. Its contents are lost if it has to grow.
  std::byte* with_room_for(Device& device, std::size_t bytes) {
    if (bytes > memory_.get_deleter().bytes) {
      const std::size_t room = max<std::size_t>(bytes + bytes / 2, 256);
      memory_.reset();
      memory_ = {static_cast<std::byte*>(device.allocate(room, kind)), {&device, room}};
    }
    return data();
  }
  [[nodiscard]] std::byte* data() const { return memory_.get(); }

 private:
  struct Release {
    Device* device;
    std::size_t bytes;

    void operator()(std::byte* memory) const { device->release(memory, bytes, kind); }
  };

  std::unique_ptr<std::byte, Release> memory_{nullptr, {nullptr, 0}};
};

}  // namespace scree
