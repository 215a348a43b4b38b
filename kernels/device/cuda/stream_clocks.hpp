// What the host knows of the streams' progress, as vector clocks.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/device/gpu.hpp"

namespace scree::cuda {

class StreamClocks {
 public:
  /// For each stream, how many of its operations come before some point.
  using Time = std::array<std::uint64_t, 2>;

  /// The time at the end of a stream's queue.
  [[nodiscard]] Time now(Stream stream) const { return ends_[number(stream)]; }
  [[nodiscard]] bool has_passed(const Time& time) const { return later(time, passed_) == passed_; }
  [[nodiscard]] bool has_kernels_left() const { return !has_passed(last_kernels_); }

  void note_copy(Stream stream) { ++ends_[number(stream)][number(stream)]; }
  void note_kernel(Stream stream) {
    last_kernels_[number(stream)] = ++ends_[number(stream)][number(stream)];
  }
  void note_hold(Stream stream, const Time& until) {
    ends_[number(stream)] = later(now(stream), until);
  }
  void note_wait(const Time& until) { passed_ = later(passed_, until); }

  static Time later(const Time& a, const Time& b) { return {max(a[0], b[0]), max(a[1], b[1])}; }

 private:
  static std::size_t number(Stream stream) { return static_cast<std::size_t>(stream); }

  std::array<Time, 2> ends_{};
  Time last_kernels_{};
  Time passed_{};
};

}  // namespace scree::cuda
