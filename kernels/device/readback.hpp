// An asynchronous copy of values to the host. A GPU can be given more work before the host waits,
// and several values cost one wait.
#pragma once

#include <span>

#include "kernels/device/loops.hpp"
#include "kernels/device/streams.hpp"

namespace scree {

template <class T>
class Readback {
 public:
  /// Starts copying the values, as they will be after the work queued on the current stream.
  void start(Device& device, Span<const T> values) {
    std::byte* room = make_room(device, values.size);
    device.copy_within(room, values.data, sizeof(T) * values.size);
    is_queued_ = values.size > 0;
    if (is_queued_) arrived_.record(device);
  }

  /// Starts a `reduce`, and the copy of its result.
  template <class Kernel>
  void start_reduce(Device& device, Index count, const Kernel& kernel) {
    if (device.is_gpu() && count > 0)
      return start(device, {cuda::reduce(device.gpu(), count, kernel), 1});
    std::construct_at(reinterpret_cast<T*>(make_room(device, 1)), reduce(device, count, kernel));
  }

  // These wait for the copy to arrive.
  [[nodiscard]] std::span<const T> all() const {
    if (is_queued_) arrived_.wait();
    return {reinterpret_cast<const T*>(buffer_.data()), size_};
  }
  [[nodiscard]] const T& value() const { return all().front(); }

 private:
  std::byte* make_room(Device& device, Index size) {
    if (std::exchange(is_queued_, false)) arrived_.wait();  // or the old copy might land later
    size_ = size;
    return buffer_.with_room_for(device, sizeof(T) * size);
  }

  Buffer<MemoryKind::pinned> buffer_;
  Index size_ = 0;
  bool is_queued_ = false;
  Event arrived_;
};

}  // namespace scree
