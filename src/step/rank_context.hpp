// One rank's execution resources: device, communicator, timer, transport. It has no simulation
// state.
#pragma once

#include "comm/reduction.hpp"
#include "comm/transport.hpp"
#include "kernels/device/array.hpp"
#include "src/step/phase_clock.hpp"

namespace scree {

struct RankContext {
  Device& device;
  Communicator ranks;
  PhaseClock& clock;
  Transport transport{};

  /// Runs `work`, and charges its time to the exchange phase rather than to the caller's.
  template <class Work>
  auto exchanging(const Work& work) const {
    const auto phase = clock.enter(Phase::exchange);
    return work();
  }

  /// Overlaps a reduction with other `work`. `fill(Reduction&)` adds its values, and may wait for
  /// the device. So on a GPU the work is queued first, while a CPU does it during the
  /// communication.
  template <class Fill, class Work>
  void reduce_beside(const Fill& fill, const Work& work) const {
    Reduction reduction(ranks);
    if (device.is_gpu()) work();
    fill(reduction);
    exchanging([&] { reduction.start(); });
    if (!device.is_gpu()) work();
    exchanging([&] { reduction.finish(); });
  }

  /// The maximum over all ranks of a non-negative float, whose bits a kernel has left in `bits`.
  [[nodiscard]] float largest(const Array<std::uint32_t>& bits) const {
    const std::uint32_t here = bits.download_last();
    return bits_as<float>(static_cast<std::uint32_t>(exchanging([&] { return ranks.max(here); })));
  }
};

}  // namespace scree
