// An asynchronous `select`, whose count reaches the host later.
#pragma once

#include "kernels/device/primitives.hpp"
#include "kernels/device/readback.hpp"

namespace scree {

/// `select` in two halves, between which a GPU can be given other work.
class PendingSelection {
 public:
  void start(Device& device, const Flags& flags, Array<Index>& positions, std::uint8_t low,
             std::uint8_t high) {
    count_.reset(device, flags.empty() ? 0 : 1);
    queue_select(device, flags, positions, count_.write(), low, high);
    on_host_.start(device, count_.read());
  }
  void finish(Device& device, Array<Index>& positions) const {
    positions.resize(device, count_.empty() ? 0 : on_host_.value());
  }

 private:
  Array<Index> count_;
  Readback<Index> on_host_;
};

}  // namespace scree
