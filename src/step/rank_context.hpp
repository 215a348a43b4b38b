// The means with which one rank works. It holds nothing of the simulation.
#pragma once

#include <cstring>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/device/array.hpp"
#include "src/step/phase_clock.hpp"

namespace scree {

struct RankContext {
  Device& device;
  Communicator ranks;
  PhaseClock& clock;

  /// Runs `work`, and charges it to the exchange rather than to the phase that needs it.
  template <class Work>
  auto exchanging(const Work& work) const {
    const auto phase = clock.enter(Phase::exchange);
    return work();
  }

  /// Gives all ranks each item, which is all zero bits on every rank but one.
  template <class T>
  void pool(std::vector<T>& items) const {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::uint64_t) == 0);
    if (ranks.size() == 1 || items.empty()) return;
    std::vector<std::uint64_t> words(items.size() * (sizeof(T) / sizeof(std::uint64_t)));
    std::memcpy(words.data(), items.data(), sizeof(T) * items.size());
    exchanging([&] { ranks.sum(words); });
    std::memcpy(static_cast<void*>(items.data()), words.data(), sizeof(T) * items.size());
  }

  /// The largest on any rank of the float, not negative, whose bits a kernel has raised.
  [[nodiscard]] float largest(const Array<std::uint32_t>& bits) const {
    const std::uint32_t here = bits.download_last();
    return bits_as<float>(static_cast<std::uint32_t>(exchanging([&] { return ranks.max(here); })));
  }

  /// Whether any rank says so.
  [[nodiscard]] bool on_any_rank(bool here) const {
    return exchanging([&] { return ranks.max(here ? 1 : 0) != 0; });
  }
};

}  // namespace scree
